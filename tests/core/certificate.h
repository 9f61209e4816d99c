// A check of a fit from the textbook conditions, in extended precision. It shares no code with the solver.
#pragma once

#include <string>

#include "widemargin/training.h"

namespace widemargin::test {

/// k between two rows of a dense X, after the result's scaling.
long double kernel_value(const TrainingSpec& spec, const TrainingResult& result, int a, int b);

/// A bound on Σ |β| k, or on tanh's argument in place of k. Rounding only nears `tol` when this is huge.
long double largest_sum(TrainingSpec spec, TrainingResult result);

/// Comparing with it makes a failed test print the faults.
inline const std::string no_faults;

/// What is wrong with an outcome, or nothing. Machines must be feasible, meet the KKT conditions, close the
/// duality gap and predict their own f. A hard margin that fails must have a true witness: two means
/// whose squared distance is at most 10⁻⁸ of the largest k(x, x).
std::string faults(const TrainingSpec& spec, const TrainingResult& result, int entry = 0);

}  // namespace widemargin::test
