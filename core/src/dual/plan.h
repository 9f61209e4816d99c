// How a problem is to be solved, as far as its shape tells. docs/architecture.md draws the whole plan.
#pragma once

#include "dual/run.h"

namespace widemargin {

struct Plan {
  /// Its starts. Coordinate descent goes before Newton's method, and a sample goes with neither.
  bool by_sample = false;
  bool by_coordinates = false;
  bool by_newton = false;
  /// SMO steps to try before Newton steps.
  double trial_steps = 0;
  /// Whether every row stays in the descent, with its kernel values stored. Otherwise it shrinks.
  bool cached = false;
  /// Whether to start in double precision.
  bool precise = false;
  bool exact_finish = false;
};

/// Whether the problem can go on in w, where double precision cannot resolve the sum over multipliers.
bool has_recourse_to_weights(const Resources& resources);

/// `magnitudes` are those in single precision.
Plan plan_fit(const PosedProblem& problem, const Magnitudes& magnitudes, const Resources& resources);

/// Whether a problem is small enough to be solved from stored kernel rows.
bool is_worth_caching(const Problem& problem, const Resources& resources);

}  // namespace widemargin
