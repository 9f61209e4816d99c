// The linear kernel has a w, so a posed problem can also go to the primal methods. Each variable is an
// example with the target −p, and each group's bias is minus a free intercept.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "dual/stages.h"
#include "primal/coordinate_descent.h"
#include "primal/design.h"
#include "primal/interior_point.h"
#include "primal/newton.h"
#include "support/dense.h"

namespace widemargin {
namespace {

/// A hull problem's multipliers sum to 1, so this bound on a hard margin's is never met.
constexpr double open_range = 2;
/// The group sums are met to within this share.
constexpr double sum_error = 1e-9;
/// The rounding of f, over the size of its terms.
constexpr double rounding_bound = 8 * roundoff<double>;
/// w − Σβx is only rounding when it is this share of its terms, or when it changes f by this share of the
/// goal. The answer is then exact for rows that differ from those given by as little.
constexpr double residual_rounding = 1e-12;
constexpr double negligible_share = 1e-6;

/// A posed problem, as the primal methods see it.
class PrimalView {
 public:
  PrimalView(PosedProblem& problem, Run& run)
      : problem_(problem),
        run_(run),
        frame_(run.space.frame()),
        columns(run.space.points().matrix.columns),
        features(run.space.points().matrix, rows_of(problem), problem.split),
        fixed_pull(features.width()) {
    // In a frame that is not centred, w also holds Σβ times the origin's place.
    if (!frame_.centered()) add_scaled(fixed_pull, problem.sums[0], frame_.displacement());
    for (int group = 0; group < problem.group_count(); ++group)
      fixed_pull[columns + group] = -problem.sums[group];
  }

  /// No bound counts for more than `reach`.
  [[nodiscard]] primal::Losses losses(double reach) const {
    std::vector<double> targets(problem_.size());
    std::vector<double> costs(problem_.size());
    for (int v = 0; v < problem_.size(); ++v) {
      targets[v] = -problem_.linear[v];
      costs[v] = std::clamp(problem_.lower[v] + problem_.upper[v], -reach, reach);
    }
    return {{}, std::move(targets), std::move(costs)};
  }

  /// w·s, which f leaves out of both the gradient and the bias.
  [[nodiscard]] double at_origin(std::span<const double> x) const {
    return frame_.centered() ? 0 : frame_.at_origin(x.first(columns));
  }
  [[nodiscard]] Biases biases(std::span<const double> x) const {
    return {at_origin(x) - x[columns], -x.back()};
  }

  /// Σ |amount × φ|, entry by entry: the size of the terms in such a sum.
  Task measure(std::span<const double> amounts, std::vector<double>& out) const {
    out.assign(features.width(), 0);
    for (int v = 0; v < count(amounts); ++v) {
      const Row x = run_.space.points().row(problem_.point(v));
      for (int entry = 0; entry < x.size; ++entry)
        out[x.column(entry)] += std::abs(amounts[v] * x.values[entry]);
      out[columns + problem_.group_of(v)] += std::abs(amounts[v]);
      co_await run_.budget.spend(features.work(2));
    }
  }

  /// Whether the two means that a hull problem's β gives are this close in every column, beside its `totals`.
  [[nodiscard]] bool hulls_touch(std::span<const double> difference, std::span<const double> totals,
                                 double share) const {
    for (int c = 0; c < columns; ++c) {
      if (!(std::abs(difference[c]) <= share * totals[c] / problem_.size())) return false;
    }
    return true;
  }

  /// Whether the gradient is only rounding, given the sizes of its terms.
  [[nodiscard]] bool is_stationary(const primal::Iterate& at, std::span<const double> sizes,
                                   double wanted) const {
    for (int k = 0; k < count(sizes); ++k) {
      const double weight = k < columns ? at.x[k] : 0;
      const double error = std::abs(weight - at.pull[k]);
      // A column's mean size is its terms' over Σ|β|.
      if (k < columns && sizes[k] > 0 && error * sizes[k] <= negligible_share * wanted * sizes.back())
        continue;
      if (!(error <= residual_rounding * (sizes[k] + std::abs(weight)))) return false;
    }
    return true;
  }

  /// From x and the problem's β close to the optimum, tries to end there with every bound met exactly. `unit`
  /// is the size of a typical gradient.
  Task finish(std::vector<double> x, double unit, Solution& solution) {
    std::vector<double> sizes;
    co_await measure(problem_.beta, sizes);
    // Where classes lie apart, the multipliers may be tiny beside their bounds.
    const double reach = 2 * largest_size(problem_.beta);
    primal::Objective objective{features, primal::ridge(run_, features, run_.tuning.newton.tight_forcing),
                                losses(reach), fixed_pull};
    objective.losses.width = 2 * unit;
    objective.judge = [&](const primal::Iterate& at) {
      const double wanted = problem_.goal.wanted(biases(at.x));
      const double violation = wanted > 0 ? 4 * at.sums.violation / wanted : infinity;
      return primal::Shortfall{violation, is_stationary(at, sizes, wanted) ? violation : infinity};
    };
    primal::Solution found{std::move(x), problem_.beta};
    const primal::Goal goal{.max_iterations = std::min<double>(run_.tuning.linear_kernel.finishing_steps,
                                                               run_.stopping.steps_left())};
    co_await primal::minimise(run_, std::move(objective), goal, found);
    run_.stopping.count_steps(found.iterations);
    if (found.status != Status::optimal || found.unresolved) co_return;

    // The audit is this gradient, which owes nothing to the steps.
    problem_.beta = std::move(found.multipliers);
    std::vector<double>& w = found.weights;
    std::fill(w.begin() + columns, w.end(), at_origin(w));
    const std::vector<int> all = sequence(problem_.size());
    co_await features.run({.examples = all, .x = w, .products = problem_.gradient.data(), .may_stop = false},
                          run_.budget);
    add_scaled(problem_.gradient, 1, problem_.linear);
    const Survey survey = problem_.survey();
    if (!(survey.gap() <= problem_.goal.wanted(survey.middles()))) co_return;
    // Σβx without signs, over Σ|β|, is the size of a row.
    double terms = std::abs(w.back());
    for (int c = 0; c < columns; ++c) terms += std::abs(w[c]) * sizes[c] / sizes.back();
    solution = with_weights(std::move(w), problem_.biases());
    solution.rounding = rounding_bound * std::sqrt(run_.space.length_factor()) * terms;
  }

  [[nodiscard]] Solution with_weights(std::vector<double> x, const Biases& biases) const {
    x.resize(columns);
    Solution solution = Solution::of(Verdict::optimal, problem_, biases, 0);
    solution.norm_squared = dot(x, x);
    solution.terms.weights = std::move(x);
    return solution;
  }

 private:
  static std::vector<int> rows_of(const Problem& problem) {
    std::vector<int> rows(problem.size());
    for (int v = 0; v < problem.size(); ++v) rows[v] = problem.point(v);
    return rows;
  }

  PosedProblem& problem_;
  Run& run_;
  const Frame& frame_;

 public:
  int columns;
  primal::RowFeatures features;
  std::vector<double> fixed_pull;
};

/// x and β as the problem stands, or nothing at β = 0.
primal::Solution start_of(const PosedProblem& problem, const Run& run) {
  const Expansion terms = problem.terms();
  if (terms.support.empty()) return {};
  primal::Solution start{run.space.points().combine(terms.support, terms.coef), problem.beta};
  const Biases biases = problem.biases();
  for (int group = 0; group < problem.group_count(); ++group) start.weights.push_back(-biases[group]);
  return start;
}

/// Shared by all free variables of a group, the error of its sum mostly cancels in w.
void balance(PosedProblem& problem) {
  const std::vector<int> free = problem.free_variables();
  std::array<double, 2> missing = problem.sums;
  std::array<int, 2> sharers{};
  for (int v = 0; v < problem.size(); ++v) missing[problem.group_of(v)] -= problem.beta[v];
  for (const int v : free) ++sharers[problem.group_of(v)];
  for (const int v : free) problem.shift(v, missing[problem.group_of(v)] / sharers[problem.group_of(v)]);
  problem.restore_sums();
}

}  // namespace

Task start_by_coordinates(PosedProblem& problem, Run& run) {
  run.paths.record(Path::coordinate_start);
  const int rows = count(problem.points);
  primal::Design design;
  co_await design.prepare(run.space.points().matrix, nullptr, problem.points, {}, true, run);
  primal::Geometry geometry{.has_free_intercept = true};
  co_await primal::measure_geometry(run, design, geometry);

  // A quantity's two variables, with p = −y ∓ ε, are one β with two sides.
  const int twin = problem.size() - rows;
  primal::Solution solution = start_of(problem, run);
  std::vector<double> targets(rows);
  std::vector<double> costs(rows);
  for (int v = 0; v < rows; ++v) {
    const double target = -(problem.linear[v] + problem.linear[twin + v]) / 2;
    targets[v] = twin > 0 ? target : static_cast<int>(target > 0);
    costs[v] = problem.upper[v] - problem.lower[v];
    if (!solution.multipliers.empty() && twin > 0) solution.multipliers[v] += problem.beta[twin + v];
  }
  const primal::LinearProblem posed{
      targets, costs, {0, 1},
      1,       1,     {.two_sided = twin > 0, .epsilon = (problem.linear[twin] - problem.linear[0]) / 2}};
  // A gap is the sum of two violations.
  const double gap = run.stopping.gap_for({problem.goal}, problem.survey());
  const primal::Goal goal{run.tuning.working_set.goal_share * gap / 2, run.stopping.steps_left()};
  co_await primal::descend(run, design, geometry, {&posed, 1}, goal, true, {&solution, 1});
  run.stopping.count_steps(solution.iterations);
  if (!is_finite_sum(solution.multipliers)) co_return;
  for (int v = 0; v < problem.size(); ++v) {
    // Single precision has its own bounds.
    const double beta = solution.multipliers[problem.place(v)];
    const double bound = problem.lower[v] + problem.upper[v];
    problem.beta[v] =
        beta == static_cast<float>(bound) ? bound : std::clamp(beta, problem.lower[v], problem.upper[v]);
  }
  balance(problem);
}

Task start_by_newton(PosedProblem& problem, Run& run, Solution& machine) {
  run.paths.record(Path::newton_start);
  PrimalView view(problem, run);
  primal::Objective objective{view.features, primal::ridge(run, view.features, run.tuning.newton.forcing),
                              view.losses(infinity), view.fixed_pull};
  objective.losses.width = problem.survey().gap();
  primal::Solution found = start_of(problem, run);
  // With no margin the objective is 0, and only the rounding of f says when it is near enough.
  const double mass = problem.goal.unit == Goal::Unit::margin ? 2 : 0;
  const primal::Goal goal{.tol = run.tuning.linear_kernel.newton_tol,
                          .max_iterations = run.stopping.steps_left(),
                          .least_gap = run.rounding.noise() * mass};
  co_await primal::minimise(run, std::move(objective), goal, found);
  run.stopping.count_steps(found.iterations);
  if (!std::isfinite(found.gap)) co_return;
  if (!found.multipliers.empty()) problem.beta = std::move(found.multipliers);
  balance(problem);
  machine = view.with_weights(found.weights, view.biases(found.weights));
}

Task solve_in_weights(PosedProblem problem, Run& run, Solution& solution) {
  const Tuning::LinearKernel& tuning = run.tuning.linear_kernel;
  PrimalView view(problem, run);
  std::vector<double> totals;
  const std::vector<double> ones(problem.size(), 1);
  co_await view.measure(ones, totals);
  if (solution.verdict == Verdict::not_separable &&
      view.hulls_touch(run.space.points().combine(solution.terms.support, solution.terms.coef), totals,
                       tuning.confirming_distance))
    co_return;

  run.paths.record(Path::interior_point);
  // The solution's gradient is about p or, where that is zero, w·x at its largest.
  const double largest_linear = largest_size(problem.linear);
  const double size =
      largest_linear > 0 ? largest_linear : std::abs(problem.sums[0]) * run.space.mean_diagonal();
  primal::InteriorPoint method(run, view.features, view.losses(problem.is_bounded() ? infinity : open_range),
                               view.fixed_pull, size);
  const Goal& goal = problem.goal;
  double finishing_gap = tuning.first_finishing_gap;
  // Far below a roundoff, double precision has nothing more to give.
  for (int steps = 0; steps < run.tuning.working_set.patience && finishing_gap >= roundoff<double> / 100;
       ++steps) {
    co_await method.survey();
    if (!run.stopping.may_step({})) {
      solution.verdict = run.budget.expired() ? Verdict::time_limit : Verdict::iteration_limit;
      co_return;
    }
    std::ranges::copy(method.multipliers(), problem.beta.begin());
    const std::span pull = method.pull();
    if (goal.unit == Goal::Unit::margin &&
        std::abs(pull[view.columns]) + std::abs(pull.back()) <= sum_error &&
        view.hulls_touch(pull, totals, tuning.touching_distance)) {
      problem.restore_sums();
      solution = Solution::of(Verdict::not_separable, problem, {}, 0);
      solution.norm_squared = dot(pull.first(view.columns), pull);
      co_return;
    }
    // The size of a typical gradient, or of the f that the goal is a share of.
    const double unit =
        std::max({method.mean_z(), goal.unit_of_f(view.biases(method.x())), goal.tol * largest_linear});
    const double gap = method.mean_gap() / unit;
    if (std::isnan(gap)) co_return;
    if (gap <= finishing_gap) {
      finishing_gap = gap * tuning.finishing_gap_share;
      co_await view.finish(method.x(), unit, solution);
      if (solution.verdict == Verdict::optimal) co_return;
    }
    co_await method.step();
    run.stopping.count_steps(1);
  }
}

}  // namespace widemargin
