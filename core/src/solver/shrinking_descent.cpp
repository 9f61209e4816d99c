#include "solver/shrinking_descent.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernel/evaluator.h"
#include "solver/cached_descent.h"
#include "solver/plan.h"
#include "solver/selection.h"
#include "solver/work.h"

namespace widemargin {
namespace {

/// Choosing a subproblem, copying it out and copying it back.
constexpr int sweeps_per_round = 4;

bool is_linear(const Run& run) { return run.space.kernel() == KernelName::linear; }

std::vector<int> likely_to_move(const Problem& problem, const Survey& survey, const Run& run) {
  const Tuning::Shrinking& tuning = run.tuning.shrinking;
  const int size = count(problem.points);
  const std::vector<int> free = problem.free_variables();
  if (count(free) > size / 2) return select_variables(problem, survey, {}, size / 2, run.tuning.selection);
  const int fresh = is_linear(run)
                        ? std::max(tuning.least_linear_fresh, count(free))
                        : std::max(tuning.least_fresh, static_cast<int>(tuning.fresh_share * size));
  const int room = static_cast<int>(tuning.largest_share * size) - count(free);
  return select_variables(problem, survey, free, std::min(fresh, room), run.tuning.selection);
}

/// How many SMO steps cost as much as passing `outside` points by the changes to a subproblem.
double steps_worth_a_pass(const Problem& part, int outside, const Run& run) {
  const Tuning::Shrinking& tuning = run.tuning.shrinking;
  const double changes = count(part.free_variables()) + (tuning.moving_share * count(part.points));
  return run.space.cost() * outside * (is_linear(run) ? tuning.linear_pass_values : changes) /
         tuning.step_work;
}

/// For a subproblem, which may stop at `relaxed_gap` once its steps have cost as much as a pass.
Target part_target(const Target& target, const Survey& survey, bool is_first, const Run& run) {
  const Tuning::Shrinking& tuning = run.tuning.shrinking;
  const double gap = run.stopping.gap_for(target, survey);
  Target narrowed = target.narrowed(tuning.goal_share * gap, survey.middles());
  narrowed.relaxed_gap = is_first ? tuning.first_goals * gap : tuning.forcing * survey.gap();
  return narrowed;
}

/// Solves the problem in the points inside, and gives the `change` in its expansion.
Task improve_part(Problem& problem, const Partition& points, Target target, Run& run, Expansion& change) {
  run.paths.record(Path::shrinking_round);
  run.budget.charge(sweeps_per_round * work::sweep(problem.size()));
  const std::vector<int> variables = problem.variables_at(points.inside);
  Problem part = problem.extract(variables);
  part.points.resize(points.inside.size());
  // Going on is cheaper than coming back, until the steps have cost as much as passing the other points.
  target.relax_at = run.stopping.iterations() + steps_worth_a_pass(part, count(points.outside), run);
  co_await run.budget;
  co_await descend_shrinking(part, {}, target, run);

  std::vector<double> differences(part.size());
  for (int k = 0; k < part.size(); ++k) {
    const int v = variables[k];
    differences[k] = part.beta[k] - problem.beta[v];
    problem.beta[v] = part.beta[k];
    problem.gradient[v] = part.gradient[k];
  }
  change = part.by_row(part.collect(differences));
}

}  // namespace

Partition::Partition(const Problem& problem, std::span<const int> chosen) {
  std::vector<std::uint8_t> is_inside(problem.points.size());
  for (const int v : chosen) is_inside[problem.place(v)] = 1;
  for (int place = 0; place < count(is_inside); ++place)
    (is_inside[place] != 0 ? inside : outside).push_back(place);
}

Task add_at(Problem& problem, std::span<const int> places, const Expansion& expansion, Run& run) {
  std::vector<int> rows(places.size());
  for (int k = 0; k < count(rows); ++k) rows[k] = problem.points[places[k]];
  std::vector<double> sums(rows.size());
  co_await add_expansion(run.space, expansion, run.rounding.precise(), rows, sums.data(), run.budget);
  for (int first = 0; first < problem.size(); first += count(problem.points)) {
    for (int k = 0; k < count(rows); ++k) problem.gradient[first + places[k]] += sums[k];
  }
}

Task descend_inside(Problem& problem, const Partition& points, Target target, Run& run) {
  Expansion change;
  co_await improve_part(problem, points, part_target(target, problem.survey(), true, run), run, change);
}

Task descend_shrinking(Problem& problem, std::vector<int> doubtful, Target target, Run& run) {
  Patience patience(run.tuning.shrinking.patience);
  while (!doubtful.empty() || !is_worth_caching(problem, run)) {
    const Survey survey = problem.survey();
    run.begin_round(target, survey, patience);
    if (run.stopping.has_ended(target, survey)) co_return;
    const bool is_first = !doubtful.empty();
    if (!is_first) doubtful = likely_to_move(problem, survey, run);
    const Partition points(problem, std::exchange(doubtful, {}));
    Expansion change;
    co_await improve_part(problem, points, part_target(target, survey, is_first, run), run, change);
    co_await add_at(problem, points.outside, change, run);
  }
  Block block(problem.points);
  const auto cache =
      RowCache::create(run.space, std::array{&block}, run.rounding.precise(), run.room, run.budget);
  co_await descend_cached(problem, *cache, target, run);
}

}  // namespace widemargin
