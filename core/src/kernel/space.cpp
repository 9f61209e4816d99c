#include "kernel/space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/build.h"
#include "support/vector_math.h"

namespace widemargin {
namespace {

/// An inverted index beats tiles on rows of more columns than this, with a smaller share of them filled.
constexpr int most_narrow_columns = 64;
constexpr double sparsest_panel = 1.0 / 40;
/// With so few columns, differences cost little more than dot products.
constexpr int most_difference_columns = 3;
/// A dot product loses about γ‖x′‖² roundings to cancellation. These many are too many in each precision.
constexpr double most_cancelled_single = 30;
constexpr double most_cancelled_double = 1000;
/// A dot product of a few distinct values was found to lose a further rounding for each so many entries.
constexpr double entries_per_rounding = 32;
/// The work of φ, and how many entries of a dot product make a unit of work.
constexpr double function_work = 0.5;
constexpr double entries_per_work = 24;

}  // namespace

Space::Space(Frame frame, Points points, std::span<const int> rows)
    : frame_(std::move(frame)), points_(std::move(points)) {
  const int columns = points_.matrix.columns;
  wide_ = columns > most_narrow_columns && points_.entries_per_row() < sparsest_panel * columns;
  const double share = 1.0 / std::max(count(rows), 1);
  for (const int row : rows) {
    if constexpr (can_train) mean_diagonal_ += std::abs(frame_.diagonal(points_, row)) * share;
    if (kernel() == KernelName::precomputed) continue;
    mean_norm_ += points_.norms[row] * share;
    largest_norm_ = std::max(largest_norm_, points_.norms[row]);
  }
  if constexpr (!can_train) return;
  magnitudes_.resize(points_.matrix.rows);
  for (const int row : rows) {
    magnitudes_[row] = static_cast<float>(std::min(work_out_magnitude(row, false), 1e38));
    largest_magnitude_ = std::max(largest_magnitude_, magnitudes_[row]);
  }
}

bool Space::look_for_lattice(std::span<const int> rows, const Tuning::Lattice& tuning) {
  const bool has_tile_products = kernel() != KernelName::precomputed && kernel() != KernelName::linear &&
                                 !wide_ && !uses_differences(false);
  if (has_tile_products) step_ = lattice_step(points_, rows, tuning);
  return step_ > 0;
}

bool Space::always_uses_differences() const {
  return kernel() == KernelName::rbf && points_.matrix.columns <= most_difference_columns;
}

bool Space::uses_differences(bool precise) const {
  if (kernel() != KernelName::rbf || wide_) return false;
  if (always_uses_differences()) return true;
  // Single precision tolerates a few far points, since the spot check finds any harm that they do.
  const double gamma = frame_.kernel().gamma;
  return precise ? gamma * largest_norm_ > most_cancelled_double : gamma * mean_norm_ > most_cancelled_single;
}

double Space::work_out_magnitude(int point, bool precise) const {
  if (kernel() == KernelName::precomputed) return std::abs(frame_.diagonal(points_, point));
  const double argument = (frame_.scale() * points_.norms[point]) + (2 * std::abs(points_.offsets[point]));
  const int degree = frame_.kernel().degree;
  switch (kernel()) {
    case KernelName::poly:
      return std::max(degree, 1) * simd::power(argument, degree, 1.0);
    case KernelName::rbf:
      if (!uses_differences(precise)) return 1 + (argument / 4);
      // Only the rounding of the coordinates is left, and in double precision they hardly have any.
      return precise ? 1 : 1 + (std::sqrt(argument) / 4);
    case KernelName::sigmoid:
      return 2 + argument;
    default:
      return argument;
  }
}

double Space::length_factor() const {
  return kernel() == KernelName::precomputed ? 1 : 1 + (points_.entries_per_row() / entries_per_rounding);
}

double Space::spread() const {
  if (kernel() == KernelName::precomputed) return mean_diagonal_;
  const double spread = frame_.scale() * mean_norm_;
  if (kernel() == KernelName::linear) return spread;
  return kernel() == KernelName::poly ? mean_diagonal_ : std::min(spread, 1.0);
}

double Space::cost() const {
  if (kernel() == KernelName::precomputed) return 1;
  const double entries = uses_differences(false) ? 1.5 * points_.matrix.columns : points_.entries_per_row();
  return function_work + (entries / entries_per_work / (step_ > 0 ? 2 : 1));
}

}  // namespace widemargin
