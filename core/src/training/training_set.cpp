#include "training/training_set.h"
#include "support/dense.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace widemargin {

std::vector<double> training_weights(const TrainingSpec& spec) {
  std::vector<double> weights = spec.sample_weight;
  weights.resize(spec.X.rows, 1);
  for (const int row : spec.held_out) weights[row] = 0;
  return weights;
}

std::vector<double> class_factors(const TrainingSpec& spec, std::span<const double> totals) {
  std::vector<double> factors = spec.class_weight;
  factors.resize(totals.size(), 1);
  const double total = sum_of(totals);
  const auto present = static_cast<double>(std::ranges::count_if(totals, [](double sum) { return sum > 0; }));
  for (int c = 0; c < count(factors); ++c) {
    if (spec.balanced && totals[c] > 0) factors[c] = total / (present * totals[c]);
  }
  return factors;
}

std::vector<double> TrainingSet::weigh_classes(const TrainingSpec& spec, std::span<const int> rows) {
  classes_.resize(std::max(spec.class_count, 1));
  class_totals_.resize(classes_.size());
  for (const int row : rows) class_totals_[spec.class_of(row)] += weights_[row];

  const std::vector<double> factors = class_factors(spec, class_totals_);
  for (int c = 0; c < count(factors); ++c) class_totals_[c] *= factors[c];
  for (const int row : rows) {
    weights_[row] *= factors[spec.class_of(row)];
    if (weights_[row] > 0) classes_[spec.class_of(row)].push_back(row);
  }
  // The linear kernel passes over all rows many times, which is quickest in their stored order.
  if (spec.kernel.name == KernelName::linear) return factors;
  for (std::vector<int>& members : classes_) interleave(members);
  return factors;
}

int TrainingSet::rows() const {
  int rows = 0;
  for (const std::vector<int>& members : classes_) rows += count(members);
  return rows;
}

TrainingSet TrainingSet::subset(std::vector<std::vector<int>> classes) const {
  TrainingSet subset;
  subset.space_ = space_;
  subset.weights_ = weights_;
  subset.classes_ = std::move(classes);
  for (const std::vector<int>& members : subset.classes_) {
    double& total = subset.class_totals_.emplace_back();
    for (const int row : members) total += weights_[row];
  }
  return subset;
}

TrainingSet TrainingSet::merged(std::span<const int> first) const {
  TrainingSet merged = subset(classes_);
  merged.class_totals_ = class_totals_;
  for (int row = 0; row < count(first); ++row)
    merged.weights_[first[row]] += std::exchange(merged.weights_[row], 0);
  for (std::vector<int>& rows : merged.classes_)
    std::erase_if(rows, [first](int row) { return first[row] != row; });
  return merged;
}

TrainingSet TrainingSet::prepared(TrainingSpec& spec, bool centered) {
  TrainingSet set;
  TrainingResult learnt;
  Budget unlimited;
  set.prepare(spec, centered, learnt, unlimited).run(unlimited);
  return set;
}

Task TrainingSet::prepare(TrainingSpec& spec, bool centered, TrainingResult& learnt, Budget& budget) {
  weights_ = training_weights(spec);
  Matrix X = std::move(spec.X);
  const std::vector<int> rows = nonzero_places(weights_);

  Kernel kernel = spec.kernel;
  const bool given = kernel.name == KernelName::precomputed;
  if (spec.gamma_rule != GammaRule::given) kernel.gamma = 1.0 / X.columns;
  if (!given && !rows.empty()) {
    learnt.origin = choose_origin(X, rows);
    if (spec.scaling != ScalingRule::none || spec.gamma_rule == GammaRule::scale) {
      ColumnStatistics statistics;
      co_await statistics.measure(X, rows, weights_, budget);
      learnt.scaling = statistics.scaling(spec.scaling, spec.formulation == Formulation::one_class);
      if (spec.gamma_rule == GammaRule::scale) kernel.gamma = statistics.gamma(learnt.scaling);
    }
  }
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (kernel.name == KernelName::linear && !is_finite(kernel.gamma)) kernel.gamma = 1;
  overflowed_ = !is_finite(kernel.gamma) || !std::ranges::all_of(learnt.scaling.factor, is_finite);
  learnt.gamma = kernel.gamma;
  learnt.class_weight = weigh_classes(spec, rows);

  Frame frame(kernel, learnt.scaling, learnt.origin, X.columns, centered);
  Points points = given ? Points{std::exchange(X, {})} : frame.prepare(X, X.rows);
  for (int first = 0, slice = frame.rows_per_slice(X); first < X.rows; first += slice) {
    frame.place(X, first, std::min(first + slice, X.rows), points);
    co_await budget.spend(2.0 * slice * (X.entries() / X.rows + points.entries_per_row() + 10));
  }
  own_space_ = std::make_unique<Space>(std::move(frame), std::move(points), rows);
  if (own_space_->look_for_lattice(rows, spec.tuning.lattice)) learnt.paths.record(Path::lattice);
  space_ = own_space_.get();
}

}  // namespace widemargin
