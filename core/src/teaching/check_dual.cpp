#include <algorithm>
#include <cmath>

#include "kernel/evaluator.h"
#include "support/dense.h"
#include "training/formulation.h"
#include "widemargin/teaching.h"

namespace widemargin {
namespace {

/// What was worked out in double precision may be off by this share of its largest part.
constexpr double rounding_share = 1e-9;

/// sums[v] += the expansion at the point of variable v.
void add_sums(const Space& space, const PosedProblem& problem, const Expansion& expansion, double* sums) {
  Evaluator::create(space, {&expansion, 1}, true)->add(space.points(), problem.points, sums);
}

/// Gives the problem these multipliers, and says whether they lie within their bounds, rounding apart.
bool assign(PosedProblem& problem, std::span<const double> alpha, double rounding) {
  bool within = true;
  for (int v = 0; v < problem.size(); ++v) {
    double& beta = problem.beta[v];
    beta = -problem.linear[v] * alpha[problem.point(v)];
    if (std::abs(problem.room(v, 1)) <= rounding) beta = problem.upper[v];
    if (std::abs(problem.room(v, -1)) <= rounding) beta = problem.lower[v];
    within = within && problem.room(v, 1) >= 0 && problem.room(v, -1) >= 0;
  }
  return within;
}

/// Takes from a vector its parts along the orthonormal `normals`, which follow one another.
void reject(std::span<const double> normals, double* vector, int size) {
  for (int at = 0; at < count(normals); at += size)
    add_scaled(vector, -dot(vector, &normals[at], size), &normals[at], size);
}

/// Two optima differ only on the margin, and have the same Σβ and Kβ. This is an orthonormal basis of those
/// constraints, by Gram and Schmidt.
std::vector<double> normals_of(const Space& space, const PosedProblem& problem,
                               std::span<const int> on_margin) {
  const int size = problem.size();
  std::vector<double> normals;
  for (int v = -1; v < size; ++v) {
    std::vector<double> row(size, v < 0 ? 1 : 0);
    if (v >= 0) add_sums(space, problem, {{problem.point(v)}, {1}}, row.data());
    for (int u = 0; u < size; ++u) row[u] *= on_margin[u];
    const double whole = dot(row.data(), row.data(), size);
    reject(normals, row.data(), size);
    const double rest = dot(row.data(), row.data(), size);
    if (rest <= square(rounding_share) * whole) continue;
    for (const double part : row) normals.push_back(part / std::sqrt(rest));
  }
  return normals;
}

/// The optima within `allowance` of `wanted` lie in a box and a flat, so alternating projections find one.
std::vector<double> optimum_near(const Space& space, const PosedProblem& problem,
                                 std::span<const int> on_margin, std::span<const double> wanted,
                                 double allowance) {
  const int size = problem.size();
  const std::vector<double> normals = normals_of(space, problem, on_margin);
  std::vector<double> alpha(wanted.size());
  std::vector<double> offset(size);
  for (int round = 0; round < 500; ++round) {
    std::vector<double> in_box(size);
    for (int v = 0; v < size; ++v) {
      const double centre = -problem.linear[v] * wanted[problem.point(v)];
      const double low = std::max(on_margin[v] != 0 ? problem.lower[v] : problem.beta[v], centre - allowance);
      const double high =
          std::min(on_margin[v] != 0 ? problem.upper[v] : problem.beta[v], centre + allowance);
      if (low > high) return {};
      const double beta = std::clamp(round == 0 ? centre : problem.beta[v] + offset[v], low, high);
      alpha[problem.point(v)] = std::abs(beta);
      offset[v] = in_box[v] = beta - problem.beta[v];
    }
    reject(normals, offset.data(), size);
    const auto agree = [allowance](double a, double b) { return std::abs(a - b) <= 1e-6 * allowance; };
    if (std::ranges::equal(offset, in_box, agree)) return alpha;
  }
  return {};
}

}  // namespace

DualCheck check_dual(TrainingSpec spec, std::span<const double> alpha, std::span<const double> wanted,
                     double allowance) {
  double balance = 0;
  for (int row = 0; row < count(alpha); ++row) balance += spec.targets[row] > 0 ? alpha[row] : -alpha[row];
  const double largest = largest_size(alpha);
  const double rounding = rounding_share * largest;
  const TrainingSet set = TrainingSet::prepared(spec, std::abs(balance) <= rounding);
  const Space& space = set.space();
  PosedProblem problem = PairFormulation(spec, set, {0, 1}, spec.path[0]).pose_textbook();

  DualCheck check{.balance = balance, .violations = std::vector<double>(alpha.size())};
  check.feasible = assign(problem, alpha, rounding) && std::abs(balance) <= spec.tol * largest;
  for (int row = 0; row < count(alpha); ++row) {
    if (set.weights()[row] == 0 && std::abs(alpha[row]) > rounding) check.feasible = false;
  }

  const Expansion expansion = problem.terms();
  add_sums(space, problem, expansion, problem.gradient.data());
  const double bias = problem.biases()[0];
  check.dual_objective = -problem.objective();
  // ½‖w‖², to which each row adds Cξ. A hard margin has no slack, and its violations tell of any.
  check.primal_objective = problem.objective() - problem.linear_term();
  check.optimal = check.feasible;
  const Extremes ends = problem.survey().groups[0];
  // Where the margin lies is known no better than the conditions hold.
  const double margin_tol = (2 * spec.tol) + std::max(ends.gap(), 0.0);
  std::vector<int> on_margin(problem.size());
  for (int v = 0; v < problem.size(); ++v) {
    const double excess = problem.gradient[v] - bias;
    on_margin[v] = static_cast<int>(std::abs(excess) <= margin_tol);
    const double violation =
        std::max({problem.can_rise(v) ? -excess : 0, problem.can_fall(v) ? excess : 0, 0.0});
    check.violations[problem.point(v)] = violation;
    check.optimal = check.optimal && violation <= 2 * spec.tol;
    const double bound = problem.upper[v] - problem.lower[v];
    if (bound < infinity) check.primal_objective += bound * std::max(0.0, problem.linear[v] * excess);
  }

  check.form.intercept = -bias;
  if (space.kernel() == KernelName::linear) {
    const std::vector<double> w = space.frame().weights(space.points(), expansion);
    check.form = space.frame().in_callers_units(
        w, -bias - (space.frame().centered() ? space.frame().at_origin(w) : 0));
  }
  const double shift = check.form.intercept + bias;
  check.intercept_range = {shift - ends.lowest_rising, shift - ends.highest_falling};
  if (!wanted.empty()) check.optimum_near = optimum_near(space, problem, on_margin, wanted, allowance);
  return check;
}

}  // namespace widemargin
