// A check of what "approximate" promises. It shares no code with the budget's solver.
#pragma once

#include <string>

#include "widemargin/training.h"

namespace widemargin::test {

/// What is wrong with an outcome's approximate machines, or nothing. They must keep to the budget together.
/// Each must state its true objective, and that must be within `tol` of the least in the span of its support
/// vectors, as the exact solver finds it from the rows' coordinates there.
std::string span_faults(const TrainingSpec& spec, const TrainingResult& result, int entry = 0);

}  // namespace widemargin::test
