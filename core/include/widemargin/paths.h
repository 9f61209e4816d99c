// How often a fit took each of the solver's paths, so that a test of a path can prove that it ran.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace widemargin {

enum class Path : std::uint8_t {
  // Starts.
  sample_start,
  doubtful_start,
  trial_smo,
  newton_start,
  coordinate_round,
  // Descents.
  shrinking_round,
  whole_first_set,
  one_round_set,
  selected_set,
  crowded_set,
  smo_round,
  rounded_steps,
  unrounded_steps,
  active_set_round,
  abandoned_factor,
  exact_finish,
  interior_point,
  // Kernel values.
  lattice,
  indicators,
  waiting_row,
  foreseen_rows,
  whole_matrix,
  batch_by_pass,
  batch_by_panel,
  evicted_rows,
  // Audits.
  fresh_gradient,
  spot_check,
  double_precision,
  refined_rows,
  thin_margin,
  incumbent,
  unresolved_norm,
  // Under a budget of support vectors.
  reduced_pilot,
  reduced_probed_run,
  reduced_plain_run,
  reduced_sample,
  reduced_sampled_hessian,
  reduced_whitening,
  reduced_rows_set_aside,
  reduced_eviction,
  reduced_double_precision,
  reduced_hurry,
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
