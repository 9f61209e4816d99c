// Chooses the method for linear machines: coordinate descent while it goes well, and Newton's for the rest.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "primal/coordinate_descent.h"
#include "primal/design.h"
#include "primal/newton.h"

namespace widemargin::primal {

class LinearSolver {
 public:
  /// `keeps_multipliers` says whether β is wanted of a finished machine.
  LinearSolver(const Context& context, Design& design, bool l1, Goal goal, bool keeps_multipliers)
      : context_(&context), design_(&design), l1_(l1), goal_(goal), keeps_multipliers_(keeps_multipliers) {}

  /// How many problems to give `solve` at once.
  [[nodiscard]] int batch_size() const { return descends() ? lane_count : 1; }

  /// The problems differ only in their positive class and its cost. A solution may bring a start: w, and
  /// perhaps a β that is feasible.
  Task solve(std::span<const LinearProblem> problems, std::span<Solution> solutions) {
    if (descends()) {
      Matrix& X = design_->stored;
      if (X.singles.empty()) X.singles.assign(X.values.begin(), X.values.end());
      if (geometry_.axis.empty()) co_await measure_geometry(*context_, *design_, geometry_);
      co_await descend(*context_, *design_, geometry_, problems, goal_, keeps_multipliers_, solutions);
    }
    for (int k = 0; k < count(problems); ++k) {
      Solution& solution = solutions[k];
      if (solution.single) continue;
      // β for another C says little about which rows are at their bounds.
      if (!descends()) solution.multipliers = {};
      if (descends()) context_->paths.record(Path::handover);
      co_await solve_by_newton(problems[k], false, solution);
      if (needs_sketch(*context_, solution)) co_await solve_by_newton(problems[k], true, solution);
      if (!keeps_multipliers_) solution.multipliers = std::vector<double>();
    }
  }

 private:
  [[nodiscard]] bool descends() const {
    return !l1_ && design_->width() > context_->tuning.linear.newton_columns;
  }

  Task solve_by_newton(const LinearProblem& problem, bool is_sketch, Solution& solution) {
    const Context& context = *context_;
    if (mean_squares_.empty() && (l1_ || descends()))
      co_await design_->mean_squares(mean_squares_, context.budget);
    RowFeatures features(*design_);
    Objective objective{features,
                        l1_ ? lasso(context, *design_, mean_squares_, transposed_)
                            : ridge(context, features, context.tuning.newton.forcing, mean_squares_),
                        losses_of(problem)};
    Goal goal = goal_;
    goal.is_sketch = is_sketch;
    co_await minimise(context, std::move(objective), goal, solution);
  }

  const Context* context_;
  Design* design_;
  bool l1_;
  Goal goal_;
  bool keeps_multipliers_;
  // Each is worked out when it is first needed.
  Geometry geometry_;
  std::vector<double> mean_squares_;
  Matrix transposed_;
};

}  // namespace widemargin::primal
