// What a primal method is asked for, and where it left a machine.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/numbers.h"
#include "widemargin/training.h"

namespace widemargin::primal {

struct Goal {
  /// A fit ends when gap ≤ tol × `Solution::scale`.
  double tol = 0;
  double max_iterations = infinity;
  /// The scale is at least this share of the objective.
  double least_scale = 1e-3;
  /// Once time is up: a few steps on a small sample, which go ahead even so.
  bool is_sketch = false;
  /// A gap this small will do in any case.
  double least_gap = 0;
};

struct Solution {
  /// x and β. Either may be empty at the start.
  std::vector<double> weights;
  std::vector<double> multipliers;
  Status status = Status::optimal;
  /// Whether double precision could not reach the goal.
  bool unresolved = false;
  /// Whether x was found, and checked, in single precision.
  bool single = false;
  double iterations = 0;
  /// How far the fit has come, from 0 to 1. It never falls.
  double fraction = 0;
  /// The objective, that of w = 0, and the duality gap. After a time limit they are estimates.
  double primal = 0;
  double baseline = 0;
  double gap = 0;

  /// What the gap is measured against: the objective, or what w has saved of it if that is less. Otherwise a
  /// small C, which leaves the objective nearly constant, would let any w pass.
  [[nodiscard]] double scale(const Goal& goal) const {
    return std::clamp(baseline - primal, goal.least_scale * std::abs(primal), std::abs(primal));
  }

  /// The gap falls at a steady rate, and this stage of the fit ends at the fraction `end`.
  void record_progress(double gap_goal, double end) {
    const double come = std::log(std::abs(primal) / gap) / std::log(std::abs(primal) / gap_goal);
    if (come > 0) fraction = std::max(fraction, end * std::min(come, 1.0));
  }

  /// Says whether a limit has been reached, and records which.
  bool stops(const Goal& goal, bool expired) {
    if (iterations >= goal.max_iterations) status = Status::iteration_limit;
    if (expired) status = Status::time_limit;
    return status != Status::optimal;
  }
};

}  // namespace widemargin::primal
