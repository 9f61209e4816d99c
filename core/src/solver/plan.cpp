#include "solver/plan.h"

#include <algorithm>
#include <cmath>

namespace widemargin {
namespace {

double cached_rows(const Resources& resources) {
  const Tuning::Cache& tuning = resources.tuning.cache;
  if (resources.space.kernel() == KernelName::linear) return tuning.linear_rows;
  return std::min<double>(tuning.rows_at_unit_cost * std::sqrt(resources.space.cost()), tuning.most_rows);
}

}  // namespace

Plan plan_fit(const PosedProblem& problem, const Magnitudes& magnitudes, bool path,
              const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  const Matrix& X = resources.space.points().matrix;
  const int rows = count(problem.points);
  Plan plan;
  plan.exact_finish = rows <= tuning.plan.exact_rows && X.rows <= tuning.plan.exact_set_rows;
  plan.cached =
      plan.exact_finish || rows <= cached_rows(resources) || (path && rows <= tuning.cache.path_rows);
  const bool suits_single = magnitudes.typical > tuning.plan.least_single_magnitude &&
                            magnitudes.largest < tuning.plan.largest_single_magnitude;
  plan.precise = plan.exact_finish || !suits_single;

  const double conditioning = magnitudes.typical * (problem.upper[0] - problem.lower[0]);
  plan.by_coordinates = resources.space.frame().centered() && problem.group_count() == 1 && !plan.precise &&
                        X.columns >= tuning.coordinates.least_columns &&
                        rows >= (resources.space.is_wide() ? tuning.coordinates.least_wide_rows
                                                           : tuning.coordinates.least_rows) &&
                        conditioning <= tuning.coordinates.most_conditioning;

  const bool has_few_columns =
      resources.space.frame().centered() && problem.is_bounded() && X.columns <= tuning.newton.most_columns;
  // A fixed sum would otherwise start on arbitrary points, whose kernel rows go to waste.
  const bool has_sum = problem.sums[0] != 0 && problem.is_bounded();
  if (has_few_columns && !plan.exact_finish && rows >= tuning.newton.rows_per_column * X.columns) {
    plan.start = Plan::Start::newton;
    // Its steps cost the square of a row's entries, so on short rows it needs no help.
    if (resources.space.points().entries_per_row() < tuning.coordinates.least_columns)
      plan.by_coordinates = false;
  } else if (!problem.warm && !plan.by_coordinates && rows >= tuning.sample.least_rows &&
             (has_sum || !plan.cached)) {
    plan.start = Plan::Start::sample;
  }
  if (conditioning < tuning.newton.trial_conditioning)
    plan.trial_steps = std::min(tuning.newton.trial_steps, tuning.newton.trial_steps_per_row * rows);
  plan.in_weights =
      resources.space.kernel() == KernelName::linear && X.columns <= tuning.interior_point.most_columns;
  return plan;
}

bool is_worth_caching(const Problem& problem, const Resources& resources) {
  const Tuning::Cache& tuning = resources.tuning.cache;
  const int rows = count(problem.points);
  if (rows <= cached_rows(resources)) return true;
  return rows <=
             (resources.space.kernel() == KernelName::linear ? tuning.most_linear_rows : tuning.most_rows) &&
         count(problem.free_variables()) > tuning.free_share * rows;
}

}  // namespace widemargin
