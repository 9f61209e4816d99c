// H = RᵀR, for a matrix that gains and loses a row and column at a time, which Eigen's factors cannot.
#pragma once

#include <span>
#include <vector>

#include "support/numbers.h"

namespace widemargin {

class Cholesky {
 public:
  /// A pivot below this share of the numbers behind it has fewer than three or four digits.
  static constexpr double resolution = 1e4 * roundoff<double>;

  [[nodiscard]] int size() const { return count(columns_); }

  /// x ← H⁻¹x.
  void solve(std::span<double> x) const;
  /// x ← R⁻ᵀx, and x ← R⁻¹x: the two halves of `solve`.
  void forward(std::span<double> x) const;
  void backward(std::span<double> x) const;

  /// Gives H a last column, diagonal entry included, unless its pivot would be no more than `least_pivot`.
  bool append(std::vector<double> column, double least_pivot = 0);
  /// Replaces the vector behind a later column by its difference from that behind an earlier one.
  void subtract(int earlier, int later);
  void remove(int column);

 private:
  std::vector<std::vector<double>> columns_;
};

}  // namespace widemargin
