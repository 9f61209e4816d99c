// Judging where a descent has ended, rounding included.
#include <algorithm>
#include <vector>

#include "dual/stages.h"
#include "dual/work.h"
#include "kernel/evaluator.h"
#include "support/dense.h"

namespace widemargin {
namespace {

/// A hull problem that stays unresolved has no margin if that is within this many roundings of f, or if ‖w‖²
/// is within this factor of the least that can be resolved.
constexpr double lost_margin_roundings = 1e4;
constexpr double lost_margin_factor = 100;
/// A bound on a sum's error, over its estimate.
constexpr double rounding_bound = 8;
/// The magnitude, at most, of an RBF value that comes from dot products in single precision.
constexpr double dot_product_magnitude = 32;

struct SpotCheck {
  /// Some variables, with their gradients in double precision.
  Problem sample;
  /// The most that the solver's own gradients differ, and on a lattice, that prediction in single precision
  /// would.
  double error = 0;
  double prediction_error = 0;
};

/// Checks some free variables, some others and the farthest point.
Task spot_check(const PosedProblem& problem, const Run& run, SpotCheck& check) {
  run.paths.record(Path::spot_check);
  const int each = run.budget.expired() ? (rows_after_expiry / 2) - 1 : run.tuning.audit.checked_variables;
  const std::vector<int> free = problem.free_variables();
  std::vector<int> variables{run.rounding.magnitudes().farthest};
  const auto include = [&variables](int v) {
    const auto at = std::ranges::lower_bound(variables, v);
    if (at == variables.end() || *at != v) variables.insert(at, v);
  };
  for (int k = 0; k < each; ++k) {
    const double share = (k + 0.5) / each;
    include(static_cast<int>(share * problem.size()));
    if (!free.empty()) include(free[static_cast<int>(share * count(free))]);
  }
  Problem& sample = check.sample = problem.extract(variables);
  // In another order, so that the rounding of the sums shows too.
  Expansion expansion = problem.terms();
  interleave(expansion.support);
  interleave(expansion.coef);
  std::vector<double> sums(variables.size());
  co_await add_expansion(run.space, expansion, true, sample.points, sums.data(), run.budget);
  std::vector<double> predicted = sums;
  if (run.space.step() > 0 && !run.rounding.precise()) {
    predicted.assign(sums.size(), 0);
    co_await add_expansion(run.space, expansion, false, sample.points, predicted.data(), run.budget,
                           Queries::any);
  }
  const Survey survey = problem.survey();
  for (int k = 0; k < sample.size(); ++k) {
    check.prediction_error = std::max(check.prediction_error, std::abs(predicted[k] - sums[k]));
    const double exact = sums[k] + problem.linear[variables[k]];
    const double error = std::abs(exact - sample.gradient[k]);
    const bool is_settled = error <= run.rounding.settled_error &&
                            problem.slack(variables[k], survey) > run.rounding.settled_error;
    if (!is_settled) check.error = std::max(check.error, error);
    sample.gradient[k] = exact;
  }
}

bool prediction_needs_double(const PosedProblem& problem, const Run& run, double error, double wanted) {
  if (run.rounding.precise() ||
      run.tuning.audit.error_safety * std::max(error, run.rounding.noise()) > wanted)
    return true;
  // The support vectors alone may be close enough together for dot products, which the check has not tried.
  if (!run.space.uses_differences(false) || run.space.always_uses_differences()) return false;
  const double size = std::sqrt(dot(problem.beta, problem.beta));
  return dot_product_magnitude * run.space.length_factor() * roundoff<float> * size > wanted;
}

}  // namespace

Task audit(const PosedProblem& problem, const Run& run, bool last_attempt, Solution& solution) {
  const Tuning::Audit& tuning = run.tuning.audit;
  const Rounding& rounding = run.rounding;
  const Stopping& stopping = run.stopping;
  const Goal& goal = problem.goal;
  const bool interrupted = run.budget.expired();
  const bool precise = rounding.precise();
  const Survey survey = problem.survey();
  const double wanted = goal.wanted(survey.middles());
  const double outlier = rounding.magnitudes().outlier_factor();
  const bool is_safe =
      outlier * std::max(tuning.typical_safety * rounding.sum_noise(),
                         tuning.error_safety * run.space.length_factor() * rounding.worst_noise()) <
      wanted;
  SpotCheck check;
  if (interrupted || !is_safe) co_await spot_check(problem, run, check);

  // One-class sums do not cancel, so their own rounding always counts.
  const double noise = outlier * (goal.unit == Goal::Unit::bias ? rounding.sum_noise() : rounding.noise());
  // With nothing better to turn to, only the promise must be kept.
  const double allowed = last_attempt ? goal.promised(survey.middles()) : wanted;
  const double margin = goal.unit == Goal::Unit::margin ? margin_of(survey.middles()) : infinity;
  // One class moves its boundary out by half of what is allowed, and that must cover every error.
  const double share = goal.unit == Goal::Unit::bias ? 0.5 : 1;
  const bool resolved = margin > 0 && !stopping.overflowed() && !stopping.margin_vanishes(1) &&
                        survey.gap() <= allowed && tuning.error_safety * check.error <= share * allowed &&
                        (precise ? tuning.noise_safety * noise : rounding.noise()) <= allowed;

  Verdict verdict = Verdict::optimal;
  if (precise && (stopping.overflowed() || !std::isfinite(check.error))) {
    verdict = Verdict::overflow;
  } else if (interrupted) {
    // The gradient may be only partly up to date.
    solution = Solution::of(Verdict::time_limit, problem, check.sample.biases(), stopping.objective());
    if (const Survey checked = check.sample.survey(); checked.gap() > survey.gap()) solution.survey = checked;
    co_return;
  } else if (precise && stopping.margin_vanishes(1)) {
    verdict = Verdict::not_separable;
  } else if (!resolved && stopping.steps_left() <= 0) {
    verdict = Verdict::iteration_limit;
  } else if (!resolved) {
    const bool margin_is_lost =
        margin <= lost_margin_roundings * noise || stopping.margin_vanishes(lost_margin_factor);
    verdict = last_attempt && margin_is_lost ? Verdict::not_separable : Verdict::unresolved;
  }
  co_await run.budget.spend(work::sweep(problem.size()));
  solution = Solution::of(verdict, problem, problem.biases(), problem.objective());
  const double worst = std::max({check.error, noise, outlier * rounding.worst_noise()});
  solution.rounding = std::min(rounding_bound * run.space.length_factor() * worst,
                               (precise ? goal.promised(survey.middles()) : allowed) / 2);
  solution.precise = precise && run.rounding.settled_error == 0;
  solution.needs_double = prediction_needs_double(problem, run, check.prediction_error, share * wanted);
}

}  // namespace widemargin
