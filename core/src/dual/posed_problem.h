// A whole problem, as a formulation hands it to the solver.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "dual/goal.h"
#include "dual/problem.h"
#include "support/dense.h"

namespace widemargin {

struct PosedProblem : Problem {
  /// p.
  std::vector<double> linear;
  /// Σβ in each group.
  std::array<double, 2> sums{};
  Goal goal;
  /// Whether β comes from an earlier solution.
  bool warm = false;

  [[nodiscard]] bool is_bounded() const { return upper[0] - lower[0] < infinity; }

  /// Gives each group its sum, disturbing as few variables as it can. An error of mere rounding stays if it
  /// is more than `reach`. False if it had to move more than that.
  bool restore_sums(double reach = infinity) {
    bool within_reach = true;
    for (int group = 0; group < group_count(); ++group) {
      double missing = sums[group];
      double lost = 0;
      // Below this, what is missing is only the rounding of the bounds.
      double rounding = 0;
      for (int v = begin(group); v < end(group); ++v) {
        add_exactly(missing, lost, -beta[v]);
        rounding += accumulated_rounding * std::abs(beta[v]);
      }
      missing += lost;
      if (std::abs(missing) > reach && std::abs(missing) <= rounding) continue;
      within_reach = within_reach && std::abs(missing) <= reach;
      const auto take_from = [&](double ignored, auto is_eligible) {
        for (int v = begin(group); v < end(group) && std::abs(missing) > ignored; ++v) {
          if (!is_eligible(v)) continue;
          const double change = std::copysign(std::min(std::abs(missing), room(v, missing)), missing);
          shift(v, change);
          missing -= change;
        }
      };
      take_from(0, [this](int v) { return is_free(v); });
      take_from(rounding, [this](int v) { return beta[v] != 0; });
      take_from(rounding, [](int /*v*/) { return true; });
    }
    return within_reach;
  }

  /// Puts variables that only rounding keeps off a bound on it, moving them by at most `reach` in all. One
  /// such would pass for a support vector, and would decide the intercept. Returns as above.
  bool snap_to_bounds(double reach) {
    const double largest = largest_size(beta);
    const std::vector<int> free = free_variables();
    for (const int v : free) {
      const double slack =
          std::min(reach / count(free), accumulated_rounding * std::min(largest, upper[v] - lower[v]));
      if (room(v, 1) <= slack) beta[v] = upper[v];
      if (room(v, -1) <= slack) beta[v] = lower[v];
    }
    return restore_sums(2 * reach);
  }

  /// pᵀβ.
  [[nodiscard]] double linear_term() const { return dot(beta, linear); }

  /// ½ βᵀKβ + pᵀβ.
  [[nodiscard]] double objective() const { return (dot(beta, gradient) + linear_term()) / 2; }

 private:
  /// The relative error that many steps can leave in a multiplier.
  static constexpr double accumulated_rounding = 1e-11;
};

}  // namespace widemargin
