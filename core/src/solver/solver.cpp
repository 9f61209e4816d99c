#include "solver/solver.h"

#include <utility>

#include "kernel/evaluator.h"
#include "solver/audit.h"
#include "solver/cached_descent.h"
#include "solver/coordinate_start.h"
#include "solver/doubtful_rows.h"
#include "solver/interior_point.h"
#include "solver/proximal_newton.h"
#include "solver/sample_start.h"
#include "solver/shrinking_descent.h"
#include "solver/work.h"
#include "support/require.h"

namespace widemargin {
namespace {

/// Sums of kernel values much larger than this would overflow.
constexpr double largest_magnitude = 1e300;

double expected_work(const Problem& problem, double support, const Space& space) {
  const int rows = count(problem.points);
  return space.kernel() == KernelName::linear ? work::linear_fit(rows, space.points().entries_per_row())
                                              : work::kernel_fit(rows, support, space.cost());
}

}  // namespace

Task Solver::solve(PosedProblem problem, Run& run, Solution& solution) {
  require(problem.size() > 0 && count(problem.linear) == problem.size());
  magnitudes_ = Magnitudes::of(run.space, problem.points, false);
  plan_ = plan_fit(problem, magnitudes_, path_, run);
  incumbent_.reset();
  if (plan_.precise || precise_) use_double(problem, run);
  if (!(magnitudes_.typical < largest_magnitude)) {
    solution = {Verdict::overflow};
    co_return;
  }

  if (run.sample_depth == 0)
    run.progress.expect(expected_work(problem, count(problem.points) / 2.0, run.space));
  if (plan_.start == Plan::Start::sample) co_await start_from_sample(problem, run);
  if (plan_.cached || doubtful_.empty()) {
    co_await refresh(problem, run);
  } else {
    co_await start_on_doubtful(problem, run);
  }
  if (plan_.by_coordinates) co_await start_by_coordinates(problem, run);
  if (plan_.start == Plan::Start::newton) co_await start_by_newton(problem, run);
  for (int attempt = 1;; ++attempt) {
    co_await descend(problem, {problem.goal}, run);
    if (!run.budget.expired()) co_await settle(problem, run);
    const bool is_last = attempt == run.tuning.plan.attempts;
    co_await audit(problem, run, is_last, solution);
    const bool is_in_doubt =
        solution.verdict == Verdict::unresolved || solution.verdict == Verdict::not_separable;
    if (is_in_doubt && precise_ && std::exchange(plan_.in_weights, false))
      co_await solve_in_weights(problem, run, solution);
    if (is_last || solution.verdict != Verdict::unresolved) break;
    run.paths.record(Path::double_precision);
    co_await sharpen(problem, run);
  }

  if (incumbent_ && is_limit(solution.verdict) && solution.survey.gap() > incumbent_->gap) {
    run.paths.record(Path::incumbent);
    incumbent_->solution.verdict = solution.verdict;
    solution = std::move(incumbent_->solution);
  }
}

void Solver::use_double(const Problem& problem, const Run& run) {
  if (!std::exchange(precise_, true)) cache_.reset();
  magnitudes_ = Magnitudes::of(run.space, problem.points, true);
}

void Solver::forget_precision() {
  if (std::exchange(precise_, false)) cache_.reset();
}

RowCache& Solver::cache(const Run& run) {
  if (!cache_) cache_ = RowCache::create(run.space, blocks_, precise_, run.room, run.budget);
  return *cache_;
}

Task Solver::refresh(PosedProblem& problem, Run& run) {
  Expansion expansion = problem.collect(problem.beta);
  std::vector<double> sums(problem.points.size() + RowCache::spare);
  if (plan_.cached && run.space.kernel() != KernelName::linear) {
    if (!run.budget.expired()) co_await cache(run).add(expansion, sums.data());
  } else {
    expansion = problem.by_row(std::move(expansion));
    co_await add_expansion(run.space, expansion, precise_, problem.points, sums.data(), run.budget);
  }
  problem.gradient = problem.linear;
  problem.add_to_gradient(sums);
  run.rounding = Rounding(run.space, problem, precise_, magnitudes_);
  run.settled_error = 0;
  run.stopping.restart(problem, stakes(run));
  run.budget.charge(work::sweep(problem.size()));
  co_await run.budget;
}

Task Solver::sharpen(PosedProblem& problem, Run& run) {
  DoubtfulRows rows(problem, run);
  use_double(problem, run);
  if (!rows.are_worth_refining()) {
    co_await refresh(problem, run);
    co_return;
  }
  run.rounding = Rounding(run.space, problem, precise_, magnitudes_);
  for (;;) {
    co_await rows.refine(problem, run, doubtful_);
    if (doubtful_.empty() || run.budget.expired()) break;
    run.paths.record(Path::refined_rows);
    run.stopping.restart(problem, stakes(run));
    co_await descend(problem, {problem.goal}, run);
    // A margin that has been given up needs no better gradient.
    if (run.stopping.work_left() < 0) break;
  }
  run.settled_error = rows.error();
}

Task Solver::start_from_sample(PosedProblem& problem, Run& run) {
  const Tuning::Sample& tuning = run.tuning.sample;
  const PosedProblem sample = sample_of(problem, tuning);
  if (sample.group_count() != problem.group_count() || sample.split == 0) co_return;
  run.paths.record(Path::sample_start);
  Solution solution;
  {
    Block block(sample.points);
    Solver solver({&block}, false);
    ++run.sample_depth;
    co_await solver.solve(sample, run, solution);
    --run.sample_depth;
  }
  if (is_limit(solution.verdict)) incumbent_ = {solution};
  if (solution.verdict != Verdict::optimal) co_return;
  incumbent_ = {solution, tuning.incumbent_gaps * sample.goal.wanted(solution.biases)};
  if (run.sample_depth == 0) {
    // Where the sample took far longer than its support vectors account for, so will the whole.
    const double support = tuning.stride * count(solution.terms.support);
    run.progress.expect(
        std::max(expected_work(problem, support, run.space), square(tuning.stride) * run.progress.work()));
  }
  std::vector<double> sums(problem.points.size());
  co_await add_expansion(run.space, solution.terms, precise_, problem.points, sums.data(), run.budget);
  doubtful_ = follow_sample(problem, solution, sums, tuning);
}

Task Solver::start_on_doubtful(PosedProblem& problem, Run& run) {
  run.paths.record(Path::doubtful_start);
  const Partition points(problem, std::exchange(doubtful_, {}));
  run.rounding = Rounding(run.space, problem, precise_, magnitudes_);
  run.settled_error = 0;
  // Until their turn, the points outside keep the sample's gradient.
  for (const std::vector<int>* places : {&points.inside, &points.outside}) {
    for (const int v : problem.variables_at(*places)) problem.gradient[v] = problem.linear[v];
    const Expansion expansion = problem.by_row(problem.collect(problem.beta));
    co_await add_at(problem, *places, expansion, run);
    run.stopping.restart(problem, stakes(run));
    if (places == &points.inside) co_await descend_inside(problem, points, {problem.goal}, run);
  }
}

Task Solver::start_by_coordinates(PosedProblem& problem, Run& run) {
  const Target target{problem.goal};
  double visits_left = run.tuning.coordinates.visits * problem.size();
  for (int round = 0; round < run.tuning.coordinates.rounds && visits_left > 0; ++round) {
    const Survey survey = problem.survey();
    if (run.stopping.has_ended(target, survey)) break;
    co_await descend_by_coordinates(problem, run.stopping.gap_for(target, survey), visits_left, run);
    co_await refresh(problem, run);
  }
}

Task Solver::start_by_newton(PosedProblem& problem, Run& run) {
  const Target target{problem.goal};
  if (plan_.trial_steps > 0) {
    run.paths.record(Path::trial_smo);
    co_await descend(problem,
                     {.goal = problem.goal, .last_step = run.stopping.iterations() + plan_.trial_steps}, run);
  }
  const Survey start = problem.survey();
  if (start.gap() <= run.stopping.gap_for(target, start) || !run.stopping.may_step(target)) co_return;
  run.paths.record(Path::newton_start);
  incumbent_ = {Solution::of(Verdict::optimal, problem, problem.biases(), run.stopping.objective()),
                start.gap()};
  co_await approach_by_newton(problem, run);
  co_await refresh(problem, run);
}

Task Solver::descend(PosedProblem& problem, Target target, Run& run) {
  if (!plan_.exact_finish && run.stopping.has_ended(target, problem.survey())) co_return;
  if (!plan_.cached) {
    co_await descend_shrinking(problem, std::exchange(doubtful_, {}), target, run);
    co_return;
  }
  co_await descend_cached(problem, cache(run), target, run);
  if (!plan_.exact_finish || run.stopping.is_halted(target, problem.survey())) co_return;
  co_await finish_exactly(problem, cache(run), run);
  // The last digits are no part of the goal, and the attempt at them may have lost it.
  co_await descend_cached(problem, cache(run), target, run);
}

Task Solver::settle(PosedProblem& problem, Run& run) {
  const Tuning::Audit& tuning = run.tuning.audit;
  const double wanted = problem.goal.wanted(problem.survey().middles());
  const bool undisturbed = problem.snap_to_bounds(tuning.negligible_share * wanted / magnitudes_.largest);
  const double drift = run.rounding.worst_noise() * magnitudes_.outlier_factor();
  const bool drifted = precise_ ? !(drift < tuning.double_drift * wanted)
                                : run.rounding.has_shrunk() && !(drift < tuning.single_drift * wanted);
  if (!drifted && undisturbed) co_return;
  run.paths.record(Path::fresh_gradient);
  co_await refresh(problem, run);
}

}  // namespace widemargin
