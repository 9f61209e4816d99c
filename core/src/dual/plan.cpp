#include "dual/plan.h"

#include <algorithm>
#include <cmath>

namespace widemargin {

bool has_recourse_to_weights(const Resources& resources) {
  return resources.space.kernel() == KernelName::linear &&
         resources.space.points().matrix.columns <= resources.tuning.linear.most_factored_columns;
}

Plan plan_fit(const PosedProblem& problem, const Magnitudes& magnitudes, const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  const Space& space = resources.space;
  const Matrix& X = space.points().matrix;
  const int rows = count(problem.points);
  Plan plan;
  plan.exact_finish = rows <= tuning.plan.exact_rows && X.rows <= tuning.plan.exact_set_rows;
  plan.cached = plan.exact_finish || is_worth_caching(problem, resources);
  plan.precise = plan.exact_finish || !tuning.plan.suits_single(magnitudes.typical, magnitudes.largest);

  const bool has_w = space.frame().centered() && problem.is_bounded() && !plan.exact_finish;
  const bool zigzags =
      magnitudes.typical * (problem.upper[0] - problem.lower[0]) > tuning.linear_kernel.most_conditioning;
  plan.by_newton =
      has_w && has_recourse_to_weights(resources) && rows >= tuning.newton.rows_per_feature * X.columns;
  // Newton's steps cost the square of a row's entries, so on short rows it needs no help.
  const double length = plan.by_newton ? space.points().entries_per_row() : X.columns;
  plan.by_coordinates = has_w && problem.group_count() == 1 && !plan.precise && !zigzags && !plan.cached &&
                        length >= tuning.linear.newton_columns;
  // A fixed sum would otherwise start on arbitrary points, whose kernel rows go to waste.
  const bool has_sum = problem.sums[0] != 0 && problem.is_bounded();
  plan.by_sample = !plan.by_newton && !plan.by_coordinates && !problem.warm &&
                   rows >= tuning.sample.least_rows && (has_sum || !plan.cached);
  if (plan.by_newton && !zigzags) plan.trial_steps = std::min(tuning.linear_kernel.trial_steps, rows / 2);
  return plan;
}

bool is_worth_caching(const Problem& problem, const Resources& resources) {
  const Tuning::Cache& tuning = resources.tuning.cache;
  const Space& space = resources.space;
  const int rows = count(problem.points);
  if (space.kernel() == KernelName::linear) return rows <= tuning.linear_rows;
  if (!space.is_wide() && rows <= tuning.rows_at_unit_cost * std::sqrt(space.cost())) return true;
  // Free variables move in every round, so shrinking would compute their rows again and again.
  return rows <= tuning.most_rows &&
         (space.is_wide() || count(problem.free_variables()) > resources.tuning.shrinking.fresh_share * rows);
}

}  // namespace widemargin
