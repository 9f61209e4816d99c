// When a gap is small enough.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "dual/problem.h"

namespace widemargin {

/// The margin ρ of a problem in two groups.
inline double margin_of(const Biases& biases) { return (biases[1] - biases[0]) / 2; }

/// What a formulation asks of its solution.
struct Goal {
  /// What the gap is measured against: nothing, the bias, or the margin that the solution will be divided by.
  enum class Unit : std::uint8_t { one, bias, margin };

  double tol = 0;
  Unit unit = Unit::one;
  /// Where f varies by less than 1, `tol` would allow any answer. These shrink it in proportion.
  double share = 1;
  double least_share = 0;
  /// f is held to no less than this share of the bias.
  double bias_resolution = 0;
  /// Hulls whose ‖w‖² is no more than this have no margin.
  double least_norm = 0;

  /// The gap at which f is within `tol`.
  [[nodiscard]] double promised(const Biases& biases) const {
    if (unit == Unit::bias) return std::max(tol, bias_resolution * std::abs(biases[0]));
    return unit == Unit::margin ? tol * std::max(margin_of(biases), 0.0) : tol;
  }

  /// The gap to aim for.
  [[nodiscard]] double wanted(const Biases& biases) const {
    const double variation = unit == Unit::bias ? share * std::abs(biases[0]) : share;
    return promised(biases) * std::min(1.0, std::max(variation, least_share));
  }

  /// What that is a share `tol` of.
  [[nodiscard]] double unit_of_f(const Biases& biases) const { return wanted(biases) / tol; }
};

/// Where one descent may end: on a posed problem, or on a subproblem of it.
struct Target {
  Goal goal;
  /// The gap that the posed problem wants, if this is a subproblem's target.
  std::optional<double> whole_gap;
  /// Once the count of steps reaches `relax_at`, this wider gap will do.
  double relaxed_gap = 0;
  double relax_at = 0;
  /// The count of steps at which it ends whatever the gap.
  double last_step = infinity;

  /// For a subproblem, at a time when this target's own problem has these biases.
  [[nodiscard]] Target narrowed(double gap, const Biases& biases) const {
    return {
        .goal = {.tol = gap}, .whole_gap = whole_gap.value_or(goal.wanted(biases)), .last_step = last_step};
  }
};

}  // namespace widemargin
