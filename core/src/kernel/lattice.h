// Pixels, counts and indicators are whole multiples of one step. Their dot products can be taken exactly in
// 16-bit integers, of which a vector multiplies eight at once.
#pragma once

#include <span>

#include "kernel/points.h"
#include "widemargin/tuning.h"

namespace widemargin {

/// Whether these rows are long and full enough for integers to be quicker.
bool suits_integers(const Points& points, std::span<const int> rows, const Tuning::Lattice& tuning);

/// The step of these rows, to within single precision. It is 0 if they have none, if their dot products could
/// overflow, or if integers would be no quicker.
double lattice_step(const Points& points, std::span<const int> rows, const Tuning::Lattice& tuning);

}  // namespace widemargin
