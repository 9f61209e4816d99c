// How a problem is to be solved, as far as its shape tells. docs/architecture.md draws the whole plan.
#pragma once

#include <cstdint>

#include "dual/run.h"

namespace widemargin {

struct Plan {
  enum class Start : std::uint8_t { as_posed, sample, newton };

  Start start = Start::as_posed;
  /// Whether coordinate descent goes before anything else.
  bool by_coordinates = false;
  /// SMO steps to try before Newton steps.
  double trial_steps = 0;
  /// Whether every row stays in the descent, with its kernel values stored. Otherwise it shrinks.
  bool cached = false;
  /// Whether to start in double precision.
  bool precise = false;
  bool exact_finish = false;
  /// Whether to go on in w if double precision cannot resolve the sum over multipliers.
  bool in_weights = false;
};

/// `magnitudes` are those in single precision.
Plan plan_fit(const PosedProblem& problem, const Magnitudes& magnitudes, const Resources& resources);

/// Whether a problem is small enough to be solved from stored kernel rows.
bool is_worth_caching(const Problem& problem, const Resources& resources);

}  // namespace widemargin
