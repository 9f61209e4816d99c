// Solves posed problems on one set of points, and keeps the promise behind "optimal": it starts in single
// precision where that may do, audits the result in double, and goes on in double if it must.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "dual/plan.h"
#include "dual/run.h"
#include "dual/solution.h"
#include "dual/stages.h"
#include "dual/work.h"
#include "kernel/evaluator.h"
#include "kernel/row_cache.h"
#include "support/numbers.h"
#include "support/task.h"

namespace widemargin {

class Solver {
 public:
  /// `blocks` hold the problems' points, in their order.
  explicit Solver(std::vector<Block*> blocks) : blocks_(std::move(blocks)) {}

  /// Starts from `problem.beta`, which is feasible.
  Task solve(PosedProblem problem, Run& run, Solution& solution) {
    require(problem.size() > 0 && count(problem.linear) == problem.size());
    magnitudes_ = Magnitudes::of(run.space, problem.points, false);
    plan_ = plan_fit(problem, magnitudes_, run);
    incumbent_.reset();
    if (plan_.precise || precise_) use_double(problem, run);
    if (!(magnitudes_.typical < largest_magnitude)) {
      solution = {Verdict::overflow};
      co_return;
    }

    if (run.sample_depth == 0)
      run.progress.expect(expected_work(problem, count(problem.points) / 2.0, run.space));
    bool is_fresh = false;
    if (plan_.by_sample) co_await start_from_sample(problem, run, is_fresh);
    run.stopping.has_recourse = has_recourse_to_weights(run);
    if (!is_fresh) co_await refresh(problem, run);
    co_await start_in_weights(problem, run);
    for (int attempt = 1;; ++attempt) {
      co_await descend(problem, {problem.goal}, run);
      if (!run.budget.expired()) co_await settle(problem, run);
      const bool is_last = attempt == run.tuning.plan.attempts;
      co_await audit(problem, run, is_last, solution);
      const bool is_in_doubt =
          solution.verdict == Verdict::unresolved || solution.verdict == Verdict::not_separable;
      if (is_in_doubt && precise_ && std::exchange(run.stopping.has_recourse, false))
        co_await solve_in_weights(problem, run, solution);
      if (is_last || solution.verdict != Verdict::unresolved) break;
      run.paths.record(Path::double_precision);
      co_await sharpen(problem, run);
    }

    // A sample's machine serves while f is a whole unit from optimal. A stopped one, or a w, always does.
    if (incumbent_ && is_limit(solution.verdict) &&
        (is_limit(incumbent_->verdict) || incumbent_->terms.has_weights() ||
         solution.survey.gap() > problem.goal.unit_of_f(incumbent_->biases))) {
      run.paths.record(Path::incumbent);
      incumbent_->verdict = solution.verdict;
      incumbent_->survey = solution.survey;
      solution = std::move(*incumbent_);
    }
  }

 private:
  /// Sums of kernel values much larger than this would overflow.
  static constexpr double largest_magnitude = 1e300;

  static double expected_work(const Problem& problem, double support, const Space& space) {
    const int rows = count(problem.points);
    return space.kernel() == KernelName::linear ? work::linear_fit(rows, space.points().entries_per_row())
                                                : work::kernel_fit(rows, support, space.cost());
  }

  void use_double(const Problem& problem, const Run& run) {
    if (!std::exchange(precise_, true)) cache_.reset();
    magnitudes_ = Magnitudes::of(run.space, problem.points, true);
  }

  RowCache& cache(const Run& run) {
    if (!cache_) cache_ = RowCache::create(run.space, blocks_, precise_, run.room, run.budget);
    return *cache_;
  }

  /// Works the gradient out afresh.
  Task refresh(PosedProblem& problem, Run& run) {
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
    run.stopping.restart(problem);
    co_await run.budget.spend(work::sweep(problem.size()));
  }

  /// Goes on in double precision, from exact gradients wherever they matter.
  Task sharpen(PosedProblem& problem, Run& run) {
    const Rounding rough = run.rounding;
    use_double(problem, run);
    run.rounding = Rounding(run.space, problem, true, magnitudes_);
    // With stored rows or a w, a whole pass in double precision is a small part of the fit.
    const bool refines =
        !rough.precise() && !plan_.cached && run.space.kernel() != KernelName::linear &&
        rough.noise() <= run.tuning.refinement.most_goals * problem.goal.wanted(problem.survey().middles());
    co_await (refines ? refine(problem, rough, run) : refresh(problem, run));
  }

  /// Says whether it leaves a gradient that `is_fresh`.
  Task start_from_sample(PosedProblem& problem, Run& run, bool& is_fresh) {
    const Tuning::Sample& tuning = run.tuning.sample;
    const PosedProblem sample = sample_of(problem, tuning);
    if (sample.group_count() != problem.group_count() || sample.split == 0) co_return;
    run.paths.record(Path::sample_start);
    Solution solution;
    {
      Block block(sample.points);
      Solver solver({&block});
      ++run.sample_depth;
      co_await solver.solve(sample, run, solution);
      --run.sample_depth;
    }
    if (is_limit(solution.verdict) || solution.verdict == Verdict::optimal) incumbent_ = solution;
    if (solution.verdict != Verdict::optimal) co_return;
    if (run.sample_depth == 0) {
      // Where the sample took far longer than its support vectors account for, so will the whole.
      const double support = tuning.stride * count(solution.terms.support);
      run.progress.expect(
          std::max(expected_work(problem, support, run.space), square(tuning.stride) * run.progress.work()));
    }
    std::vector<double> sums(problem.points.size());
    co_await add_expansion(run.space, solution.terms, precise_, problem.points, sums.data(), run.budget);
    const std::vector<int> band = follow_sample(problem, solution, sums, tuning);
    if (band.empty() || plan_.cached) co_return;
    run.rounding = Rounding(run.space, problem, precise_, magnitudes_);
    co_await descend_band(problem, band, solution.biases, run);
    is_fresh = true;
  }

  Task start_in_weights(PosedProblem& problem, Run& run) {
    const auto is_open = [&] {
      const Survey survey = problem.survey();
      return survey.gap() > run.stopping.gap_for({problem.goal}, survey) && run.stopping.may_step({});
    };
    if (plan_.by_coordinates && is_open()) {
      co_await start_by_coordinates(problem, run);
      co_await refresh(problem, run);
    }
    if (plan_.trial_steps > 0) {
      run.paths.record(Path::trial_smo);
      co_await descend(
          problem, {.goal = problem.goal, .last_step = run.stopping.iterations() + plan_.trial_steps}, run);
    }
    if (!plan_.by_newton || !is_open()) co_return;
    incumbent_ = Solution::of(Verdict::optimal, problem, problem.biases(), run.stopping.objective());
    co_await start_by_newton(problem, run, *incumbent_);
    co_await refresh(problem, run);
  }

  Task descend(PosedProblem& problem, Target target, Run& run) {
    if (!plan_.exact_finish && run.stopping.has_ended(target, problem.survey())) co_return;
    if (!plan_.cached) {
      co_await descend_shrinking(problem, {}, target, run);
      co_return;
    }
    co_await descend_cached(problem, cache(run), target, run);
    if (!plan_.exact_finish || run.stopping.is_halted(target, problem.survey())) co_return;
    co_await finish_exactly(problem, cache(run), run);
    // The last digits are no part of the goal, and the attempt at them may have lost it.
    co_await descend_cached(problem, cache(run), target, run);
  }

  /// Clears the rounding that steps have left in β and, if it could matter, in the gradient.
  Task settle(PosedProblem& problem, Run& run) {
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

  std::vector<Block*> blocks_;
  /// Once a problem needs double precision, the rest of its path keeps it.
  bool precise_ = false;
  std::unique_ptr<RowCache> cache_;

  // For the problem in hand.
  Plan plan_;
  Magnitudes magnitudes_;
  /// A start passes through multipliers that predict badly. If a limit falls there, this is returned.
  std::optional<Solution> incumbent_;
};

}  // namespace widemargin
