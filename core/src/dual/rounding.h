// Estimates of the rounding error in the gradient, kept up to date as multipliers move.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "dual/posed_problem.h"
#include "kernel/space.h"

namespace widemargin {

/// `Space::magnitude` over a problem's points.
struct Magnitudes {
  double typical = 0;
  double largest = 0;
  /// The place of the point with the largest.
  int farthest = 0;

  static Magnitudes of(const Space& space, std::span<const int> points, bool precise) {
    Magnitudes magnitudes;
    for (int place = 0; place < count(points); ++place) {
      const double magnitude = space.magnitude(points[place], precise);
      magnitudes.typical += magnitude;
      if (magnitude <= magnitudes.largest) continue;
      magnitudes.largest = magnitude;
      magnitudes.farthest = place;
    }
    magnitudes.typical /= count(points);
    return magnitudes;
  }

  /// How much more the farthest point is rounded than a typical one.
  [[nodiscard]] double outlier_factor() const { return typical > 0 ? std::sqrt(largest / typical) : 1; }
};

class Rounding {
 public:
  Rounding() = default;
  /// For a fresh gradient.
  Rounding(const Space& space, const PosedProblem& problem, bool precise, const Magnitudes& magnitudes)
      : space_(&space),
        precise_(precise),
        magnitudes_(magnitudes),
        typical_length_(std::sqrt(magnitudes.typical)),
        largest_linear_(largest_size(problem.linear)) {
    for (int v = 0; v < problem.size(); ++v) {
      if (problem.beta[v] != 0) record_move(problem.point(v), 0, problem.beta[v]);
    }
  }

  void record_move(int point, double from, double to) {
    const double magnitude = space_->magnitude(point, precise_);
    const double length = std::sqrt(magnitude);
    const double growth = std::abs(to) - std::abs(from);
    squares_ += (to - from) * ((to + from) * magnitude);
    largest_squares_ = std::max(largest_squares_, squares_);
    lengths_ += growth * length;
    traffic_ += std::abs(to - from) * length;
    // The sigmoid kernel's argument may be huge, but tanh is flat long before this.
    constexpr double saturation = 10;
    sizes_ +=
        growth * (space_->kernel() == KernelName::sigmoid ? std::min(magnitude, saturation) : magnitude);
  }

  /// Whether kernel values are in double precision.
  [[nodiscard]] bool precise() const { return precise_; }
  [[nodiscard]] const Magnitudes& magnitudes() const { return magnitudes_; }

  /// A typical error.
  [[nodiscard]] double noise() const {
    // The terms of Σ β k round independently, so their errors add in squares.
    return (unit() * typical_length_ * std::sqrt(std::abs(squares_))) + (roundoff<double> * largest_linear_);
  }

  /// With the error of a sum in double precision whose terms do not cancel.
  [[nodiscard]] double sum_noise() const {
    return noise() + (2 * roundoff<double> * typical_length_ * std::abs(lengths_));
  }

  /// The error if every rounding since the gradient was fresh fell the same way, as on repeated rows.
  [[nodiscard]] double worst_noise() const { return noise() + (unit() * typical_length_ * traffic_); }

  /// Whether β has been far larger than it is now, and has left its rounding behind.
  [[nodiscard]] bool has_shrunk() const { return largest_squares_ > shrinkage * squares_; }
  [[nodiscard]] bool overflowed() const { return !std::isfinite(squares_); }
  /// Σ |β| × the size of a point's kernel values.
  [[nodiscard]] double size() const { return sizes_; }

  /// The error that settled rows may have kept from single precision. See `refine`.
  double settled_error = 0;

 private:
  /// Σβ² has then fallen so far that `noise` is a quarter of what it was.
  static constexpr double shrinkage = 16;

  [[nodiscard]] double unit() const { return precise_ ? roundoff<double> : roundoff<float>; }

  const Space* space_ = nullptr;
  bool precise_ = false;
  Magnitudes magnitudes_;
  double typical_length_ = 0;
  double largest_linear_ = 0;
  /// With m for a point's magnitude: Σ β²m and its peak, Σ |β|m, Σ |β|√m, and Σ |change|√m over all moves.
  double squares_ = 0;
  double largest_squares_ = 0;
  double sizes_ = 0;
  double lengths_ = 0;
  double traffic_ = 0;
};

}  // namespace widemargin
