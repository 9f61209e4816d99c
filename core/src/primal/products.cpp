// The loops of `RowFeatures` and `Span`. Both read dense values less a level, and sum in double precision.
#include <algorithm>

#include "primal/design.h"
#include "primal/span.h"
#include "support/simd.h"

namespace widemargin::primal {
namespace {

using simd::load_pair;

template <class T>
double dense_dot(const T* x, double level, const double* w, int size) {
  std::array<simd::Vector<double>, 4> sums{};
  int c = 0;
  for (; c + 8 <= size; c += 8) {
    for (int v = 0; v < 4; ++v) sums[v] += (load_pair(x + c + (2 * v)) - level) * simd::load(w + c + (2 * v));
  }
  double total = simd::sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; c < size; ++c) total += (x[c] - level) * w[c];
  return total;
}

template <class T>
void dense_add(const T* x, double level, double scale, double* sum, int size) {
  int c = 0;
  for (; c + 4 <= size; c += 4) {
    for (int v = c; v < c + 4; v += 2) simd::add_to(sum + v, scale * (load_pair(x + v) - level));
  }
  for (; c < size; ++c) sum[c] += scale * (x[c] - level);
}

template <class T>
void multiply_rows(const Matrix& X, const T* values, std::span<const int> rows, const double* w,
                   double intercept, double* out) {
  const int columns = X.columns;
  const int* indptr = X.indptr.empty() ? nullptr : X.indptr.data();
  const int* indices = X.indices.data();
  for (const int row : rows) {
    double total = 0;
    if (indptr == nullptr) {
      total = dense_dot(values + (row * columns), 0, w, columns);
    } else {
      for (int entry = indptr[row]; entry < indptr[row + 1]; ++entry)
        total += values[entry] * w[indices[entry]];
    }
    *out++ = total + intercept;
  }
}

/// sum += Σ coef[k] × the row rows[k]. Returns Σ coef.
template <class T>
double add_some(const Matrix& X, const T* values, const int* rows, std::span<const double> coef,
                double* sum) {
  // Zeros are weeded out first, since a branch on each could not be foreseen.
  std::array<int, RowFeatures::most_slice_rows> places;
  int size = 0;
  for (int k = 0; k < count(coef); ++k) {
    places[size] = k;
    size += static_cast<int>(coef[k] != 0);
  }
  double total = 0;
  for (const int k : std::span(places).first(size)) {
    const double scale = coef[k];
    total += scale;
    if (X.indptr.empty()) {
      dense_add(values + (rows[k] * X.columns), 0, scale, sum, X.columns);
      continue;
    }
    const int* indices = X.indices.data();
    for (int entry = X.indptr[rows[k]], end = X.indptr[rows[k] + 1]; entry < end; ++entry)
      sum[indices[entry]] += scale * values[entry];
  }
  return total;
}

}  // namespace

double RowFeatures::load(std::span<const int> examples) {
  leading_ = static_cast<int>(std::ranges::lower_bound(examples, split_) - examples.begin());
  loaded_ = examples;
  if (!rows_.empty()) {
    mapped_.resize(examples.size());
    for (int k = 0; k < count(examples); ++k) mapped_[k] = rows_[examples[k]];
    loaded_ = mapped_;
  }
  return work(count(examples));
}

void RowFeatures::multiply(const double* x, double* products) const {
  const Matrix& X = *matrix_;
  for (const bool leads : {true, false}) {
    const std::span rows = leads ? loaded_.first(leading_) : loaded_.subspan(leading_);
    const double intercept = x[leads ? X.columns : width_ - 1];
    X.values.empty() ? multiply_rows(X, X.singles.data(), rows, x, intercept, products)
                     : multiply_rows(X, X.values.data(), rows, x, intercept, products);
    products += rows.size();
  }
}

void RowFeatures::add(int first, std::span<const double> coef, double* sum) const {
  const Matrix& X = *matrix_;
  const int leading = std::clamp(leading_ - first, 0, count(coef));
  const int* rows = &loaded_[first];
  for (const bool leads : {true, false}) {
    const std::span own = leads ? coef.first(leading) : coef.subspan(leading);
    const double total = X.values.empty() ? add_some(X, X.singles.data(), rows, own, sum)
                                          : add_some(X, X.values.data(), rows, own, sum);
    sum[leads ? X.columns : width_ - 1] += total;
    rows += own.size();
  }
}

void Span::multiply(const double* x, double* products) const {
  for (const std::byte* row : loaded_) {
    const auto dot = [&](const auto* values) { return dense_dot(values, values[penalised_], x, penalised_); };
    *products++ = x[penalised_] + (is_precise() ? dot(reinterpret_cast<const double*>(row))
                                                : dot(reinterpret_cast<const float*>(row)));
  }
}

void Span::add(int first, std::span<const double> coef, double* sum) const {
  for (const double scale : coef) {
    const std::byte* row = loaded_[first++];
    if (scale == 0) continue;
    const auto add = [&](const auto* values) {
      dense_add(values, values[penalised_], scale, sum, penalised_);
    };
    is_precise() ? add(reinterpret_cast<const double*>(row)) : add(reinterpret_cast<const float*>(row));
    sum[penalised_] += scale;
  }
}

}  // namespace widemargin::primal
