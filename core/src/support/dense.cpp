#include "support/dense.h"

#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "support/numbers.h"
#include "support/simd.h"

namespace widemargin {
namespace {

template <int Length>
void add_block(std::span<const double* const> rows, const double* factors, int first, double* out) {
  using Block = Eigen::Matrix<double, Length, 1>;
  Block total = Block::Map(out + first);
  for (int r = 0; r < count(rows); ++r) total += factors[r] * Block::Map(rows[r] + first);
  Block::Map(out + first) = total;
}

}  // namespace

double dot(const double* a, const double* b, int length) {
  return Eigen::VectorXd::Map(a, length).dot(Eigen::VectorXd::Map(b, length));
}

double dot(std::span<const double> a, std::span<const double> b) { return dot(a.data(), b.data(), count(a)); }

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

bool is_finite_sum(std::span<const double> values) { return std::isfinite(sum_of(values)); }

void add_scaled(double* y, double scale, const double* x, int length) {
  Eigen::VectorXd::Map(y, length) += scale * Eigen::VectorXd::Map(x, length);
}

void add_scaled(std::span<double> y, double scale, std::span<const double> x) {
  add_scaled(y.data(), scale, x.data(), count(x));
}

void add_rows(std::span<const double* const> rows, const double* factors, std::span<double> out) {
  constexpr int tile = simd::tile<double>;
  // The processor fetches ahead along only so many rows at once.
  constexpr int most_streams = 12;
  for (int size = 0; !rows.empty(); rows = rows.subspan(size), factors += size) {
    size = std::min(count(rows), most_streams);
    int first = 0;
    for (; first + tile <= count(out); first += tile)
      add_block<tile>(rows.first(size), factors, first, out.data());
    for (; first < count(out); first += 4) add_block<4>(rows.first(size), factors, first, out.data());
  }
}

}  // namespace widemargin
