// Rows of data, as the kernels read them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "support/numbers.h"
#include "widemargin/types.h"

namespace widemargin {

/// The stored entries of one row. A dense row has no `indices`.
struct Row {
  const double* values;
  const int* indices;
  int size;

  [[nodiscard]] int column(int entry) const { return indices != nullptr ? indices[entry] : entry; }
  [[nodiscard]] double dot(const double* dense) const;
  /// Of the first few entries.
  [[nodiscard]] unsigned hash(double seed) const;
  bool operator==(const Row& other) const;
  /// dense += scale × row.
  void add_to(double* dense, double scale) const;
};

/// For a matrix in double precision.
inline Row row_of(const Matrix& matrix, int row) {
  if (matrix.indptr.empty()) {
    return {matrix.values.data() + (static_cast<std::size_t>(row) * matrix.columns), nullptr, matrix.columns};
  }
  const int start = matrix.indptr[row];
  return {matrix.values.data() + start, matrix.indices.data() + start, matrix.indptr[row + 1] - start};
}

/// Reads the rows of a matrix of either precision. A row is valid until the next is read.
class RowReader {
 public:
  explicit RowReader(const Matrix& matrix) : matrix_(&matrix) {}
  /// Of dense rows, the values of `rows` in all follow one another.
  Row operator()(int row, int rows = 1);

 private:
  const Matrix* matrix_;
  std::vector<double> widened_;
};

/// Rows placed in a `Frame`: the x′, ‖x′‖² and u(x) of its equations.
struct Points {
  Matrix matrix;
  std::vector<double> norms;
  std::vector<double> offsets;

  [[nodiscard]] Row row(int point) const { return row_of(matrix, point); }
  [[nodiscard]] double entries_per_row() const { return matrix.entries() / std::max(matrix.rows, 1); }
  /// Removes the rows, and keeps the layout and the room.
  void clear();
  /// Σ coef[s] x′ of rows[s].
  [[nodiscard]] std::vector<double> combine(std::span<const int> rows, std::span<const double> coef) const;
};

}  // namespace widemargin
