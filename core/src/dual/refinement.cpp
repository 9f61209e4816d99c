// Going from single to double precision without a whole pass in double. A row whose variables rest on their
// bounds, farther from the ends of the KKT conditions than rounding could have moved them, is settled: its
// rough gradient decides nothing. So only the other rows are worked out again.
#include <algorithm>
#include <cmath>
#include <vector>

#include "dual/stages.h"
#include "kernel/evaluator.h"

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
    std::vector<double> sums(places.size());
    const Expansion expansion = problem.by_row(problem.collect(problem.beta));
    const Expansion targets = problem.by_row({places});
    co_await add_expansion(run.space, expansion, true, targets.support, sums.data(), run.budget);
    const std::vector<int> variables = problem.variables_at(places);
    for (int k = 0; k < count(variables); ++k) {
      double& gradient = problem.gradient[variables[k]];
      const double exact = problem.linear[variables[k]] + sums[k % count(sums)];
      error = std::max(error, run.tuning.audit.error_safety * outlier_factor * std::abs(exact - gradient));
      gradient = exact;
    }
    run.stopping.restart(problem, false);
    co_await descend_shrinking(problem, variables, {problem.goal}, run);
  }
  run.settled_error = error;
}

}  // namespace widemargin
