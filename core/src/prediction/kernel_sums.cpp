#include <algorithm>
#include <utility>

#include "kernel/evaluator.h"
#include "support/dense.h"
#include "widemargin/prediction.h"

namespace widemargin {
namespace {

/// The model's support vectors, in its frame.
Space space_of(const Model& model) {
  const Matrix& vectors = model.support_vectors;
  Frame frame(model.kernel, model.scaling, model.origin, vectors.columns,
              model.coef_sum_to_zero && !model.origin.empty());
  Points points = frame.prepare(vectors, vectors.rows);
  frame.place(vectors, 0, vectors.rows, points);
  return {std::move(frame), std::move(points), sequence(vectors.rows)};
}

class KernelSums final : public Predictor {
 public:
  explicit KernelSums(Model model)
      : Predictor(model),
        space_(space_of(model)),
        machines_(std::move(model.machines)),
        needs_double_(model.needs_double) {}

  void evaluate(Matrix X, const Visitor& visit) override {
    const int rows = X.rows;
    const bool given = space_.kernel() == KernelName::precomputed;
    const int slice = std::min(rows_per_visit(), space_.frame().rows_per_slice(X));
    Points points = given ? Points{std::exchange(X, {})} : space_.frame().prepare(X, std::min(slice, rows));
    std::vector<double> values;
    std::vector<double> again;
    for (int first = 0; first < rows; first += slice) {
      const int size = std::min(slice, rows - first);
      if (!given) {
        points.clear();
        space_.frame().place(X, first, first + size, points);
      }
      const std::vector<int> places = sequence(size, given ? first : 0);
      widemargin::evaluate(evaluator(needs_double_), machines_, points, places, values);
      // A row far outside the training data can overflow single precision and still fit in double.
      for (int r = 0; r < size && !needs_double_; ++r) {
        const auto own = std::span(values).subspan(r * machines_.size(), machines_.size());
        if (is_finite_sum(own)) continue;
        widemargin::evaluate(evaluator(true), machines_, points, {&places[r], 1}, again);
        std::ranges::copy(again, own.begin());
      }
      visit(values);
    }
  }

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

  Space space_;
  std::vector<Expansion> machines_;
  bool needs_double_;
  std::unique_ptr<Evaluator> single_;
  std::unique_ptr<Evaluator> double_;
};

}  // namespace

void add_weights(Model& model) {
  if (std::ranges::all_of(model.machines, &Expansion::has_weights)) return;
  const Space space = space_of(model);
  for (Expansion& machine : model.machines) {
    if (!machine.has_weights()) machine.weights = space.frame().weights(space.points(), machine);
  }
}

std::unique_ptr<Predictor> Predictor::of(Model model) {
  if (model.kernel.name == KernelName::linear) {
    // So a linear model predicts the same bits whether or not its support vectors were saved.
    const double weights = static_cast<double>(model.support_vectors.columns) * count(model.machines);
    if (weights <= most_weights || std::ranges::any_of(model.machines, &Expansion::has_weights))
      return of_hyperplanes(std::move(model));
    // Only weights take the intercept of a centred frame.
    model.coef_sum_to_zero = false;
  }
  return std::make_unique<KernelSums>(std::move(model));
}

}  // namespace widemargin
