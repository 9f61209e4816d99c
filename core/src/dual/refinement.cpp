// Going from single to double precision without a whole pass in double. A row whose variables rest on their
// bounds, farther from the ends of the KKT conditions than rounding could have moved them, is settled: its
// rough gradient decides nothing. So only the other rows are worked out again.
#include <algorithm>
#include <cmath>
#include <vector>

#include "dual/stages.h"

namespace widemargin {

Task refine(PosedProblem& problem, const Rounding& rough, Run& run) {
  const Tuning::Refinement& tuning = run.tuning.refinement;
  const double outlier_factor = rough.magnitudes().outlier_factor();
  const int rows = count(problem.points);
  double error = tuning.estimate_safety * outlier_factor * rough.sum_noise();
  std::vector<bool> is_exact(rows);
  while (!run.budget.expired()) {
    const Survey survey = problem.survey();
    std::vector<int> places;
    bool are_settled = true;
    for (int place = 0; place < rows; ++place) {
      const double slack =
          std::min(problem.slack(place, survey), problem.slack(problem.size() - rows + place, survey));
      if (is_exact[place] || slack > tuning.reach * error) continue;
      places.push_back(place);
      is_exact[place] = true;
      are_settled = are_settled && slack > error;
    }
    if (are_settled) break;
    run.paths.record(Path::refined_rows);
    const std::vector<double> before = problem.gradient;
    co_await refresh_at(problem, places, run);
    for (int v = 0; v < problem.size(); ++v)
      error = std::max(
          error, run.tuning.audit.error_safety * outlier_factor * std::abs(problem.gradient[v] - before[v]));
    co_await descend_shrinking(problem, places, {problem.goal}, run);
  }
  run.rounding.settled_error = error;
}

}  // namespace widemargin
