// A set of points under a kernel, and how far rounding can move its kernel values.
#pragma once

#include <span>

#include "kernel/frame.h"
#include "kernel/points.h"
#include "widemargin/tuning.h"

namespace widemargin {

class Space {
 public:
  /// `rows` are its members: the points that will be packed into panels.
  Space(Frame frame, Points points, std::span<const int> rows);

  /// Lets values among the members, which are `rows`, come from integers if they lie on a lattice.
  bool look_for_lattice(std::span<const int> rows, const Tuning::Lattice& tuning);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] KernelName kernel() const { return frame_.kernel().name; }

  /// Whether panels hold an inverted index in place of every cell.
  [[nodiscard]] bool is_wide() const { return wide_; }
  /// The step of the members' lattice, or 0.
  [[nodiscard]] double step() const { return step_; }
  /// Whether RBF values come from Σ(x − z)². It costs more than dot products, but does not cancel.
  [[nodiscard]] bool uses_differences(bool precise) const;
  /// Whether a subset of these points, such as the support vectors, is sure to use differences too.
  [[nodiscard]] bool always_uses_differences() const;

  /// k(x, z) is computed to within about roundoff × √(magnitude(x) magnitude(z)).
  [[nodiscard]] double magnitude(int point, bool precise) const {
    return precise ? work_out_magnitude(point, true) : magnitudes_[point];
  }
  /// Among the members, in single precision.
  [[nodiscard]] double largest_magnitude() const { return largest_magnitude_; }
  /// How many times that a long dot product can be out, since equal terms round alike.
  [[nodiscard]] double length_factor() const;
  /// A typical ‖φ(x) − φ(z)‖², to within a small factor.
  [[nodiscard]] double spread() const;
  /// The mean |k(x, x)|.
  [[nodiscard]] double mean_diagonal() const { return mean_diagonal_; }
  /// The work of one kernel value in single precision.
  [[nodiscard]] double cost() const;

 private:
  [[nodiscard]] double work_out_magnitude(int point, bool precise) const;

  Frame frame_;
  Points points_;
  /// In single precision, where they are needed most often.
  std::vector<float> magnitudes_;
  float largest_magnitude_ = 0;
  bool wide_ = false;
  double step_ = 0;
  double mean_norm_ = 0;
  double largest_norm_ = 0;
  double mean_diagonal_ = 0;
};

/// The step of these rows, to within single precision. It is 0 if they have none, if their dot products could
/// overflow, or if integers would be no quicker.
double lattice_step(const Points& points, std::span<const int> rows, const Tuning::Lattice& tuning);

}  // namespace widemargin
