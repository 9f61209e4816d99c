#include "linear/products.h"

#include <algorithm>

#include "support/simd.h"

namespace widemargin::linear {
namespace {

using Pair = simd::Vector<double>;

using simd::load_pair;

template <class T>
double dense_dot(const T* x, const double* w, int size) {
  std::array<Pair, 4> sums{};
  int c = 0;
  for (; c + 8 <= size; c += 8) {
    for (int v = 0; v < 4; ++v) sums[v] += load_pair(x + c + (2 * v)) * simd::load(w + c + (2 * v));
  }
  double total = simd::sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; c < size; ++c) total += x[c] * w[c];
  return total;
}

template <class T>
void multiply(const Matrix& X, const T* values, std::span<const int> rows, const double* w, double constant,
              double* out) {
  const int columns = X.columns;
  const int* indptr = X.indptr.empty() ? nullptr : X.indptr.data();
  const int* indices = X.indices.data();
  for (const int row : rows) {
    double total = 0;
    if (indptr == nullptr) {
      total = dense_dot(values + (row * columns), w, columns);
    } else {
      for (int entry = indptr[row]; entry < indptr[row + 1]; ++entry)
        total += values[entry] * w[indices[entry]];
    }
    *out++ = total + constant;
  }
}

template <class T>
void add(const Matrix& X, const T* values, std::span<const int> rows, const double* coef, double* sum) {
  const int columns = X.columns;
  const int* indptr = X.indptr.empty() ? nullptr : X.indptr.data();
  const int* indices = X.indices.data();
  double total = 0;
  for (const int row : rows) {
    const double scale = *coef++;
    total += scale;
    if (indptr != nullptr) {
      for (int entry = indptr[row], end = indptr[row + 1]; entry < end; ++entry)
        sum[indices[entry]] += scale * values[entry];
      continue;
    }
    const T* x = values + (row * columns);
    int c = 0;
    for (; c + 8 <= columns; c += 8) {
      for (int v = c; v < c + 8; v += 2) simd::add_to(sum + v, scale * load_pair(x + v));
    }
#pragma clang loop vectorize(disable)
    for (; c < columns; ++c) sum[c] += scale * x[c];
  }
  sum[columns] += total;
}

}  // namespace

void multiply_rows(const Matrix& X, std::span<const int> rows, const double* w, double constant,
                   double* out) {
  if (X.values.empty()) {
    multiply(X, X.singles.data(), rows, w, constant, out);
  } else {
    multiply(X, X.values.data(), rows, w, constant, out);
  }
}

void add_rows(const Matrix& X, std::span<const int> rows, const double* coef, double* sum) {
  if (X.values.empty()) {
    add(X, X.singles.data(), rows, coef, sum);
  } else {
    add(X, X.values.data(), rows, coef, sum);
  }
}

int keep_nonzero(std::span<const int> rows, const double* values, int* kept_rows, double* kept_values) {
  int kept = 0;
  for (const int row : rows) {
    kept_rows[kept] = row;
    kept_values[kept] = *values;
    kept += static_cast<int>(*values++ != 0);
  }
  return kept;
}

int place_row(Row row, const Scaling& scaling, bool sparse, Matrix& target, int at) {
  for (int entry = 0; entry < row.size; ++entry) {
    const int column = row.column(entry);
    double value = row.values[entry];
    if (value == 0 && sparse) continue;
    if (!scaling.factor.empty()) value = (value - scaling.center[column]) * scaling.factor[column];
    if (sparse) target.indices[at] = column;
    if (target.values.empty()) {
      target.singles[at++] = static_cast<float>(value);
    } else {
      target.values[at++] = value;
    }
  }
  return at;
}

bool stores_zero(const Matrix& X) {
  return std::ranges::count(X.singles, 0.0F) > 0 || std::ranges::find(X.values, 0.0) != X.values.end();
}

std::vector<float> to_singles(std::span<const double> values) { return {values.begin(), values.end()}; }

}  // namespace widemargin::linear
