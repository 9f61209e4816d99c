// Descent on problems too large to cache. It shrinks the problem to the variables that are likely to move,
// solves that the same way, and then streams the other points past those that did move. Kernel values are
// stored only for the smallest subproblem.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "dual/plan.h"
#include "dual/stages.h"
#include "dual/work.h"
#include "kernel/evaluator.h"

namespace widemargin {
namespace {

/// Choosing a subproblem, copying it out and copying it back.
constexpr int sweeps_per_round = 4;

bool is_linear(const Run& run) { return run.space.kernel() == KernelName::linear; }

/// If most variables are free they go in blocks, which converge the faster the larger they are. While some
/// wait outside, a close answer is wasted, so the `gap` to reach widens.
std::vector<int> likely_to_move(const Problem& problem, const Survey& survey, const Run& run, double& gap) {
  const Tuning::Shrinking& tuning = run.tuning.shrinking;
  const int size = count(problem.points);
  const int most = static_cast<int>(tuning.largest_share * size);
  const std::vector<int> free = problem.free_variables();
  if (count(free) > size / 2) {
    run.paths.record(Path::crowded_part);
    gap = std::max(gap, std::sqrt(run.tuning.working_set.forcing) * survey.gap());
    return select_variables(problem, survey, {},
                            std::min(most, run.tuning.cache.most_rows - selection_excess));
  }
  const int fresh = is_linear(run)
                        ? std::max(run.tuning.cache.linear_rows / 2, count(free))
                        : std::max(tuning.least_fresh, static_cast<int>(tuning.fresh_share * size));
  return select_variables(problem, survey, free, std::min(fresh, most - count(free)));
}

/// How many SMO steps cost as much as passing `outside` points by the changes to a subproblem.
double steps_worth_a_pass(const Problem& part, int outside, const Run& run) {
  const double changes =
      count(part.free_variables()) + (run.tuning.shrinking.moving_share * count(part.points));
  const double row_work =
      is_linear(run) ? work::row_product(run.space.points().entries_per_row()) : run.space.cost() * changes;
  return outside * row_work / work::smo_step(run.tuning.working_set.largest, sizeof(float));
}

/// Solves the problem in the points that have a `chosen` variable, and passes the others by its changes.
Task improve_part(Problem& problem, std::vector<int> chosen, Target target, Run& run) {
  run.paths.record(Path::shrinking_round);
  run.budget.charge(sweeps_per_round * work::sweep(problem.size()));
  std::vector<std::uint8_t> is_inside(problem.points.size());
  for (const int v : chosen) is_inside[problem.place(v)] = 1;
  std::vector<int> inside;
  std::vector<int> outside;
  for (int place = 0; place < count(is_inside); ++place)
    (is_inside[place] != 0 ? inside : outside).push_back(place);
  const std::vector<int> variables = problem.variables_at(inside);
  Problem part = problem.extract(variables);
  part.points.resize(inside.size());
  // Going on is cheaper than coming back, until the steps have cost as much as passing the other points.
  target.relax_at = run.stopping.iterations() + steps_worth_a_pass(part, count(outside), run);
  co_await run.budget;
  co_await descend_shrinking(part, {}, target, run);

  std::vector<double> differences(part.size());
  for (int k = 0; k < part.size(); ++k) {
    const int v = variables[k];
    differences[k] = part.beta[k] - problem.beta[v];
    problem.beta[v] = part.beta[k];
    problem.gradient[v] = part.gradient[k];
  }
  const Expansion change = part.by_row(part.collect(differences));
  const Expansion rows = problem.by_row({outside});
  std::vector<double> sums(outside.size());
  co_await add_expansion(run.space, change, run.rounding.precise(), rows.support, sums.data(), run.budget);
  for (int first = 0; first < problem.size(); first += count(problem.points)) {
    for (int k = 0; k < count(outside); ++k) problem.gradient[first + outside[k]] += sums[k];
  }
}

}  // namespace

Task descend_shrinking(Problem& problem, std::vector<int> first, Target target, Run& run) {
  Patience patience(run.tuning.working_set.patience);
  while (!first.empty() || !is_worth_caching(problem, run)) {
    const Survey survey = problem.survey();
    run.begin_round(target, survey, patience);
    if (run.stopping.has_ended(target, survey)) co_return;
    const double gap = run.stopping.gap_for(target, survey);
    Target narrowed = target.narrowed(run.tuning.working_set.goal_share * gap, survey.middles());
    // The gap after a start from a sample is mostly noise.
    narrowed.relaxed_gap = first.empty() ? run.tuning.working_set.forcing * survey.gap()
                                         : run.tuning.sample.tol * target.goal.unit_of_f(survey.middles());
    if (first.empty()) first = likely_to_move(problem, survey, run, narrowed.goal.tol);
    co_await improve_part(problem, std::exchange(first, {}), narrowed, run);
  }
  Block block(problem.points);
  const auto cache =
      RowCache::create(run.space, std::array{&block}, run.rounding.precise(), run.room, run.budget);
  co_await descend_cached(problem, *cache, target, run);
}

}  // namespace widemargin
