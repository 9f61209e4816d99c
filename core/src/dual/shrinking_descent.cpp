// Descent on problems too large to cache. It shrinks the problem to the variables that are likely to move,
// solves that the same way, and then streams the other points past those that did move. Kernel values are
// stored only for the smallest subproblem.
#include <algorithm>
#include <array>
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

/// If most variables are free they go in blocks, which converge the faster the larger they are.
std::vector<int> likely_to_move(const Problem& problem, const Survey& survey, std::span<const int> free,
                                bool is_crowded, const Run& run) {
  const Tuning::Shrinking& tuning = run.tuning.shrinking;
  const int size = count(problem.points);
  const int most = static_cast<int>(tuning.largest_share * size);
  if (is_crowded) {
    run.paths.record(Path::crowded_part);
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

/// The places of the points that have a `chosen` variable, and those of the others.
struct Partition {
  Partition(const Problem& problem, std::span<const int> chosen) {
    std::vector<std::uint8_t> is_inside(problem.points.size());
    for (const int v : chosen) is_inside[problem.place(v)] = 1;
    for (int place = 0; place < count(is_inside); ++place)
      (is_inside[place] != 0 ? inside : outside).push_back(place);
  }

  std::vector<int> inside;
  std::vector<int> outside;
};

/// Adds `terms`, named by their rows, to the gradients of the points at these places.
Task add_at(Problem& problem, std::span<const int> places, const Expansion& terms, Run& run) {
  const std::vector<int> rows = picked(problem.points, places);
  std::vector<double> sums(places.size());
  co_await add_expansion(run.space, terms, run.rounding.precise(), rows, sums.data(), run.budget);
  for (int first = 0; first < problem.size(); first += count(problem.points)) {
    for (int k = 0; k < count(places); ++k) problem.gradient[first + places[k]] += sums[k];
  }
}

/// Solves the problem in the points `inside`, and brings the gradient up to date at those that are `passed`.
Task improve_part(Problem& problem, std::span<const int> inside, std::span<const int> passed, Target target,
                  Run& run) {
  run.paths.record(Path::shrinking_round);
  run.budget.charge(sweeps_per_round * work::sweep(problem.size()));
  const std::vector<int> variables = problem.variables_at(inside);
  Problem part = problem.extract(variables);
  part.points.resize(inside.size());
  // Going on is cheaper than coming back, until the steps have cost as much as passing the other points.
  target.relax_at =
      run.stopping.iterations() + steps_worth_a_pass(part, count(problem.points) - count(inside), run);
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
  if (!passed.empty()) co_await add_at(problem, passed, change, run);
}

}  // namespace

Task refresh_at(PosedProblem& problem, std::span<const int> places, Run& run) {
  for (const int v : problem.variables_at(places)) problem.gradient[v] = problem.linear[v];
  co_await add_at(problem, places, problem.terms(), run);
  run.stopping.restart(problem);
}

Task descend_band(PosedProblem& problem, std::span<const int> band, Biases biases, Run& run) {
  run.paths.record(Path::band);
  const Partition points(problem, band);
  co_await refresh_at(problem, points.inside, run);
  Target target =
      Target{problem.goal}.narrowed(run.tuning.working_set.goal_share * problem.goal.wanted(biases), biases);
  target.relaxed_gap = run.tuning.sample.tol * problem.goal.unit_of_f(biases);
  co_await improve_part(problem, points.inside, {}, target, run);
  co_await refresh_at(problem, points.outside, run);
}

Task descend_shrinking(Problem& problem, std::vector<int> chosen, Target target, Run& run) {
  const Tuning::WorkingSet& tuning = run.tuning.working_set;
  Patience patience(tuning.patience);
  while (!chosen.empty() || !is_worth_caching(problem, run)) {
    const Survey survey = problem.survey();
    run.begin_round(target, survey, patience);
    if (run.stopping.has_ended(target, survey)) co_return;
    const std::vector<int> free = problem.free_variables();
    const bool is_crowded = chosen.empty() && 2 * count(free) > count(problem.points);
    const double rough = tuning.share_left(is_crowded) * survey.gap();
    const double gap = tuning.goal_share * run.stopping.gap_for(target, survey);
    Target narrowed = target.narrowed(is_crowded ? std::max(gap, rough) : gap, survey.middles());
    narrowed.relaxed_gap = rough;
    if (chosen.empty()) chosen = likely_to_move(problem, survey, free, is_crowded, run);
    const Partition points(problem, std::exchange(chosen, {}));
    co_await improve_part(problem, points.inside, points.outside, narrowed, run);
  }
  Block block(problem.points);
  const auto cache =
      RowCache::create(run.space, std::array{&block}, run.rounding.precise(), run.room, run.budget);
  co_await descend_cached(problem, *cache, target, run);
}

}  // namespace widemargin
