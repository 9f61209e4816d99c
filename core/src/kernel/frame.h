// The coordinates in which kernels are computed.
//
// A scaled row is x′ + s, where x′ = (x − origin) × factor and s = (origin − center) × factor. The origin is
// a typical row, so x′ is small, and zero wherever a column has its commonest value: far-off data keeps its
// precision, and sparse data stays sparse under scaling. Every kernel then has one form,
//
//     k(x, z) = φ(scale × x′·z′ + u(x) + u(z))
//
//     RBF              φ = 2ᵗ       scale = 2γ log₂e    u = −γ log₂e ‖x′‖²
//     poly, sigmoid    φ = tᵈ, tanh scale = γ           u = γ (s·x′ + ‖s‖²/2) + coef0/2
//     linear           φ = t        scale = 1           u = s·x′ + ‖s‖²/2
//
// When Σβ = 0 the linear kernel's u only moves the intercept, and a `centered` frame leaves it out.
#pragma once

#include <span>
#include <vector>

#include "kernel/points.h"
#include "widemargin/types.h"

namespace widemargin {

class Frame {
 public:
  Frame(const Kernel& kernel, const Scaling& scaling, std::vector<double> origin, int columns, bool centered);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] bool centered() const { return centered_; }
  /// s.
  [[nodiscard]] std::span<const double> displacement() const { return displacement_; }

  /// Empty points with room for `rows` rows, in the layout that suits rows like those of `X`.
  [[nodiscard]] Points prepare(const Matrix& X, int rows) const;
  /// Appends rows [first, last) of `X`.
  void place(const Matrix& X, int first, int last, Points& points) const;
  /// How many rows of `X` make a short piece of work that fits in the processor's cache.
  [[nodiscard]] int rows_per_slice(const Matrix& X) const;

  /// k(x, x).
  [[nodiscard]] double diagonal(const Points& points, int point) const;

  /// Under the linear kernel: the w of an expansion, on scaled rows.
  [[nodiscard]] std::vector<double> weights(const Points& points, const Expansion& expansion) const;
  /// w·s, the value of w·x at the origin.
  [[nodiscard]] double at_origin(std::span<const double> w) const;
  [[nodiscard]] LinearForm in_callers_units(std::vector<double> w, double intercept) const;

 private:
  int place_entries(Row row, double* values, int* indices) const;

  Kernel kernel_;
  bool centered_;
  double scale_ = 1;
  std::vector<double> origin_;
  std::vector<double> factor_;
  std::vector<double> displacement_;
  double displacement_norm_ = 0;
  /// The columns whose origin is not zero.
  std::vector<int> shifted_;
};

}  // namespace widemargin
