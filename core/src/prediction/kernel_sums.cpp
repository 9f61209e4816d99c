#include <algorithm>
#include <optional>
#include <utility>

#include "kernel/evaluator.h"
#include "prediction/decision_functions.h"
#include "prediction/screen.h"
#include "support/build.h"
#include "support/dense.h"

namespace widemargin {
namespace {

/// Fewer rows than this do not repay packing the support vectors a second time.
constexpr int least_screened_rows = 32;
/// Screened slices are this many times as long, so that the few rows in doubt share a pass over the vectors.
constexpr int screened_slices = 8;

class KernelSums final : public DecisionFunctions {
 public:
  explicit KernelSums(Model model)
      : space_(space_of(model)),
        machines_(std::move(model.machines)),
        classes_(model.rule.class_count),
        needs_double_(model.needs_double) {}

  void evaluate(Matrix X, Need need, const Visitor& visit) override {
    const int rows = X.rows;
    const bool may_screen = can_train && need == Need::winner && rows >= least_screened_rows;
    if (may_screen && !screen_) screen_.emplace(space_, machines_, classes_, needs_double_);
    const bool screens = may_screen && screen_ && screen_->pays();
    const int slice = std::min(rows_per_visit(count(machines_)),
                               space_.frame().rows_per_slice(X) * (screens ? screened_slices : 1));
    const bool given = space_.kernel() == KernelName::precomputed;
    Points points = given ? Points{std::exchange(X, {})} : space_.frame().prepare(X, std::min(slice, rows));
    std::vector<double> values;
    for (int first = 0; first < rows; first += slice) {
      const int size = std::min(slice, rows - first);
      if (!given) {
        points.clear();
        space_.frame().place(X, first, first + size, points);
      }
      if (screens && screen_) {
        resolve(points, screen_->evaluate(points, values), values);
      } else {
        evaluate_safely(points, sequence(size, given ? first : 0), values);
      }
      visit(values);
    }
  }

  [[nodiscard]] double screened_rows() const override { return screened_rows_; }

  [[nodiscard]] double norm_squared(int machine) const override {
    double norm_squared = 0;
    Budget unlimited;
    measure_norm(space_, machines_[machine], norm_squared, unlimited).run(unlimited);
    return std::max(0.0, norm_squared);
  }

 private:
  Evaluator& evaluator(bool precise) {
    std::unique_ptr<Evaluator>& slot = precise ? double_ : single_;
    if (!slot) slot = Evaluator::create(space_, machines_, precise);
    return *slot;
  }

  /// Replaces the rough values of the `doubtful` rows.
  void resolve(const Points& points, std::span<const int> doubtful, std::vector<double>& values) {
    screened_rows_ += points.matrix.rows - count(doubtful);
    if (doubtful.empty()) return;
    std::vector<double> exact;
    evaluate_safely(points, doubtful, exact);
    const int width = count(machines_);
    for (int k = 0; k < count(doubtful); ++k)
      std::copy_n(&exact[k * width], width, &values[doubtful[k] * width]);
  }

  /// A row far outside the training data can overflow single precision and still fit in double.
  void evaluate_safely(const Points& points, std::span<const int> rows, std::vector<double>& values) {
    widemargin::evaluate(evaluator(needs_double_), machines_, points, rows, values);
    if (needs_double_) return;
    std::vector<double> again;
    for (int r = 0; r < count(rows); ++r) {
      const auto own = std::span(values).subspan(r * machines_.size(), machines_.size());
      if (is_finite_sum(own)) continue;
      widemargin::evaluate(evaluator(true), machines_, points, rows.subspan(r, 1), again);
      std::ranges::copy(again, own.begin());
    }
  }

  Space space_;
  std::vector<Expansion> machines_;
  int classes_;
  bool needs_double_;
  double screened_rows_ = 0;
  std::optional<Screen> screen_;
  std::unique_ptr<Evaluator> single_;
  std::unique_ptr<Evaluator> double_;
};

}  // namespace

Space space_of(const Model& model) {
  const Matrix& vectors = model.support_vectors;
  Frame frame(model.kernel, model.scaling, model.origin, vectors.columns,
              model.coef_sum_to_zero && !model.origin.empty());
  Points points = frame.prepare(vectors, vectors.rows);
  frame.place(vectors, 0, vectors.rows, points);
  return {std::move(frame), std::move(points), sequence(vectors.rows)};
}

void add_weights(Model& model) {
  const Space space = space_of(model);
  for (Expansion& machine : model.machines) machine.weights = space.frame().weights(space.points(), machine);
}

std::unique_ptr<DecisionFunctions> DecisionFunctions::kernel_sums(Model model) {
  return std::make_unique<KernelSums>(std::move(model));
}

}  // namespace widemargin
