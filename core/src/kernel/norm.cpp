// ‖w‖² = ΣΣ βᵢβⱼ k(xᵢ, xⱼ). Its terms can be 10²⁰ times their sum, as under a large C or gamma.
#include <cmath>
#include <vector>

#include "kernel/evaluator.h"
#include "support/dense.h"
#include "support/vector_math.h"

namespace widemargin {
namespace {

/// Independent roundings may come to this share of ‖w‖². Those of repeated rows fall the same way, but no
/// data has so few distinct rows that they come near their bound, which may therefore be this share.
constexpr double typical_share = 2.5e-4;
constexpr double worst_share = 0.05;
/// The work of one operation on a `DoubleDouble`, and how many a kernel's φ takes.
constexpr double operation_work = 10;
constexpr double kernel_operations = 40;

/// A number as the unevaluated sum of two doubles, good to about 32 digits (Dekker, 1971). It uses only + − ×
/// ÷, so every machine gives the same bits.
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

DoubleDouble normalised(double high, double low) {
  DoubleDouble sum{high};
  add_exactly(sum.high, sum.low, low);
  return sum;
}

/// Two halves of 26 bits, whose products are exact (Veltkamp).
DoubleDouble split(double value) {
  const double spread = 0x1.0000002p27 * value;
  const double high = spread - (spread - value);
  return {high, value - high};
}

DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  a.low += b.low;
  add_exactly(a.high, a.low, b.high);
  return normalised(a.high, a.low);
}

DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const double product = a.high * b.high;
  const DoubleDouble x = split(a.high);
  const DoubleDouble y = split(b.high);
  const double lost = (x.high * y.high) - product + (x.high * y.low) + (x.low * y.high) + (x.low * y.low);
  return normalised(product, lost + (a.high * b.low) + (a.low * b.high));
}

DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + DoubleDouble{-b.high, -b.low}; }
DoubleDouble& operator*=(DoubleDouble& a, DoubleDouble b) { return a = a * b; }

DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  return normalised(quotient, (a - (b * DoubleDouble{quotient})).high / b.high);
}

/// eˣ − 1.
DoubleDouble expm1(DoubleDouble x) {
  // Beyond this, e⁻ˣ is lost beside 1.
  constexpr double limit = 80;
  // Below this size, this many terms of Taylor's series give every digit.
  constexpr double small = 1.0 / 256;
  constexpr int terms = 10;
  if (std::abs(x.high) > limit) x = {std::copysign(limit, x.high)};
  int halvings = 0;
  for (; std::abs(x.high) > small; ++halvings) x = {x.high / 2, x.low / 2};
  // Horner's rule, times terms! so that each coefficient is a whole number.
  DoubleDouble sum = x;
  double coefficient = 1;
  for (int k = terms; k > 1; --k) {
    coefficient *= k;
    sum = (sum + DoubleDouble{coefficient}) * x;
  }
  sum = sum / DoubleDouble{coefficient};
  for (; halvings > 0; --halvings) sum *= sum + DoubleDouble{2};
  return sum;
}

DoubleDouble wide_dot(Row row, const double* dense) {
  DoubleDouble sum;
  for (int entry = 0; entry < row.size; ++entry)
    sum = sum + (DoubleDouble{row.values[entry]} * DoubleDouble{dense[row.column(entry)]});
  return sum;
}

/// φ(γ (x′·z′ + u(x) + u(z)) + coef0), as in `kernel/frame.h`, from the sum in brackets.
DoubleDouble wide_kernel(const Kernel& kernel, DoubleDouble sum) {
  const DoubleDouble one{1};
  const DoubleDouble two{2};
  sum *= DoubleDouble{kernel.gamma};
  if (kernel.name == KernelName::rbf) return one + expm1(two * sum);
  sum = sum + DoubleDouble{kernel.coef0};
  if (kernel.name == KernelName::poly) return simd::power(sum, kernel.degree, one);
  const DoubleDouble rise = expm1(two * sum);
  return rise / (rise + two);
}

Task sum_in_double_double(const Space& space, const Expansion& expansion, double& norm_squared,
                          Budget& budget) {
  const Points& points = space.points();
  const std::span<const double> s = space.frame().displacement();
  const DoubleDouble half{0.5};
  const DoubleDouble half_shift = half * wide_dot({s.data(), nullptr, count(s)}, s.data());
  const bool given = space.kernel() == KernelName::precomputed;
  std::vector<DoubleDouble> offsets;
  std::vector<double> dense(points.matrix.columns);
  DoubleDouble total;
  for (int i = 0; i < count(expansion.support); ++i) {
    const Row x = points.row(expansion.support[i]);
    x.add_to(dense.data(), 1);
    offsets.push_back(space.kernel() == KernelName::rbf ? DoubleDouble{-0.5} * wide_dot(x, dense.data())
                                                        : wide_dot(x, s.data()) + half_shift);
    for (int j = 0; j <= i; ++j) {
      const int z = expansion.support[j];
      const DoubleDouble value =
          given ? DoubleDouble{dense[z]}
                : wide_kernel(space.frame().kernel(),
                              wide_dot(points.row(z), dense.data()) + offsets[i] + offsets[j]);
      total = total +
              (value * DoubleDouble{expansion.coef[i]} * DoubleDouble{(j < i ? 2 : 1) * expansion.coef[j]});
    }
    x.add_to(dense.data(), -1);
    co_await budget.spend(i * operation_work * kernel_operations);
  }
  if (std::isfinite(total.high)) norm_squared = total.high;
}

}  // namespace

bool norm_is_resolved(const Space& space, const Expansion& expansion, bool precise, double norm_squared) {
  double squares = 0;
  double lengths = 0;
  for (int s = 0; s < count(expansion.support); ++s) {
    const double term = square(expansion.coef[s]) * space.magnitude(expansion.support[s], precise);
    squares += term;
    lengths += std::sqrt(term);
  }
  const double unit = precise ? roundoff<double> : roundoff<float>;
  return unit * std::max(squares / typical_share, square(lengths) / worst_share) <= std::abs(norm_squared);
}

Task measure_norm(const Space& space, const Expansion& expansion, double& norm_squared, Budget& budget) {
  std::vector<double> sums(expansion.support.size());
  co_await add_expansion(space, expansion, true, expansion.support, sums.data(), budget);
  norm_squared = dot(sums, expansion.coef);
  if (!norm_is_resolved(space, expansion, true, norm_squared))
    co_await sum_in_double_double(space, expansion, norm_squared, budget);
}

}  // namespace widemargin
