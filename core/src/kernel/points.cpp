#include "kernel/points.h"

#include <Eigen/Core>
#include <bit>

#include "support/dense.h"

namespace widemargin {

double Row::dot(const double* dense) const {
  if (indices == nullptr) return widemargin::dot(values, dense, size);
  double even = 0;
  double odd = 0;
  int entry = 0;
  for (; entry + 1 < size; entry += 2) {
    even += values[entry] * dense[indices[entry]];
    odd += values[entry + 1] * dense[indices[entry + 1]];
  }
  if (entry < size) even += values[entry] * dense[indices[entry]];
  return even + odd;
}

unsigned Row::hash(double seed) const {
  constexpr int most_entries = 32;
  for (int entry = 0; entry < std::min(size, most_entries); ++entry)
    seed += values[entry] * square(golden_fraction(1 + column(entry)));
  return (std::bit_cast<std::uint64_t>(seed) * 0x9e3779b97f4a7c15U) >> 32U;
}

bool Row::operator==(const Row& other) const {
  return size == other.size && std::equal(values, values + size, other.values) &&
         (indices == nullptr || std::equal(indices, indices + size, other.indices));
}

void Row::add_to(double* dense, double scale) const {
  if (indices == nullptr) {
    add_scaled(dense, scale, values, size);
    return;
  }
  for (int entry = 0; entry < size; ++entry) dense[indices[entry]] += scale * values[entry];
}

Row RowReader::operator()(int row, int rows) {
  const Matrix& X = *matrix_;
  if (X.singles.empty()) return row_of(X, row);
  const bool dense = X.indptr.empty();
  const std::size_t start = dense ? static_cast<std::size_t>(row) * X.columns : X.indptr[row];
  const int size = dense ? X.columns : X.indptr[row + 1] - X.indptr[row];
  widened_.resize(size * rows);
  Eigen::VectorXd::Map(widened_.data(), size * rows) =
      Eigen::VectorXf::Map(X.singles.data() + start, size * rows).cast<double>();
  return {widened_.data(), dense ? nullptr : X.indices.data() + start, size};
}

void Points::clear() {
  matrix.rows = 0;
  matrix.values.clear();
  matrix.indices.clear();
  if (!matrix.indptr.empty()) matrix.indptr.resize(1);
  norms.clear();
  offsets.clear();
}

std::vector<double> Points::combine(std::span<const int> rows, std::span<const double> coef) const {
  std::vector<double> total(matrix.columns);
  // The classes' sums are far larger than their difference.
  std::vector<double> lost(matrix.columns);
  for (int s = 0; s < count(rows); ++s) {
    const Row x = row(rows[s]);
    for (int entry = 0; entry < x.size; ++entry)
      add_exactly(total[x.column(entry)], lost[x.column(entry)], coef[s] * x.values[entry]);
  }
  add_scaled(total, 1, lost);
  return total;
}

}  // namespace widemargin
