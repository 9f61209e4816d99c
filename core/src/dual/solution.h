// Where the solver left a problem. It stands alone, so that of a sample can serve for the whole.
#pragma once

#include <cmath>
#include <cstdint>

#include "dual/posed_problem.h"

namespace widemargin {

enum class Verdict : std::uint8_t {
  optimal,
  iteration_limit,
  time_limit,
  not_separable,
  overflow,
  unresolved
};

constexpr bool is_limit(Verdict verdict) {
  return verdict == Verdict::iteration_limit || verdict == Verdict::time_limit;
}

struct Solution {
  Verdict verdict = Verdict::optimal;
  /// β, by row.
  Expansion terms;
  /// For the negative variables and for the positive ones: how many are free, and Σ|β| over the others.
  std::array<int, 2> free{};
  std::array<double, 2> saturated{};
  Biases biases{};
  Survey survey;
  /// βᵀKβ and pᵀβ.
  double norm_squared = 0;
  double linear_term = 0;
  /// The primal objective minus the dual one.
  double duality_gap = 0;
  /// A generous bound on the rounding error of Σβk, in training or in prediction.
  double rounding = 0;
  /// Whether the gradient came from kernel values in double precision, and whether prediction's must.
  bool precise = true;
  bool needs_double = true;

  static Solution of(Verdict verdict, const PosedProblem& problem, const Biases& biases, double objective) {
    Solution solution{verdict, problem.terms()};
    solution.biases = biases;
    solution.survey = problem.survey();
    solution.linear_term = problem.linear_term();
    solution.norm_squared = 2 * (objective - solution.linear_term);
    for (int v = 0; v < problem.size(); ++v) {
      const int side = static_cast<int>(problem.lower[v] == 0);
      const int is_free = static_cast<int>(problem.can_rise(v)) & static_cast<int>(problem.can_fall(v));
      solution.free[side] += is_free;
      solution.saturated[side] += (1 - is_free) * std::abs(problem.beta[v]);
      // The duality gap is what each variable would gain by going to its better bound.
      const double excess = problem.gradient[v] - biases[problem.group_of(v)];
      const double room = problem.room(v, -excess);
      if (room < infinity) solution.duality_gap += std::abs(excess) * room;
    }
    return solution;
  }
};

}  // namespace widemargin
