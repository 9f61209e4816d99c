// How often a fit took each of the solver's paths, so that a test of a path can prove that it ran.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace widemargin {

enum class Path : std::uint8_t {
  merged_twin,
  // Starts of the dual methods.
  sample_start,
  band,
  trial_smo,
  newton_start,
  coordinate_start,
  // Their descents.
  shrinking_round,
  crowded_part,
  whole_first_set,
  selected_set,
  crowded_set,
  smo_round,
  active_set_round,
  abandoned_factor,
  exact_finish,
  interior_point,
  // Kernel values.
  lattice,
  row_batch,
  evicted_rows,
  replaced_row,
  // Audits.
  fresh_gradient,
  spot_check,
  double_precision,
  refined_rows,
  incumbent,
  unresolved_norm,
  // Coordinate descent.
  sweep,
  warm_descent,
  handover,
  // Newton's method.
  newton_sample,
  newton_step,
  multiplier_update,
  set_aside,
  factorisation,
  direct_step,
  conjugate_gradient_step,
  rounding_finish,
  sketch,
  l1_sweep,
  l1_block_step,
  // A kernel basis.
  pilot,
  class_machine,
  skipped_pair,
  moved_intercept,
  probed_basis,
  plain_basis,
  whitening,
  double_features,
  count
};

class PathCounts {
 public:
  void record(Path path) { ++counts_[static_cast<std::size_t>(path)]; }
  [[nodiscard]] int operator[](Path path) const { return counts_[static_cast<std::size_t>(path)]; }

 private:
  std::array<int, static_cast<std::size_t>(Path::count)> counts_{};
};

}  // namespace widemargin
