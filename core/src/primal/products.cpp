// The loops of `RowFeatures` and `Span`. Both sum in double precision.
#include <algorithm>

#include "primal/design.h"
#include "primal/span.h"
#include "support/dense.h"
#include "support/simd.h"

namespace widemargin::primal {
namespace {

using simd::load_pair;

/// Dense rows go this many together, so that w or the sum is read once for all. The last row fills a group.
constexpr int group = 4;

/// out[k] = w · row_at(k) + intercept.
[[gnu::noinline]] void multiply_dense(auto row_at, int rows, int columns, const double* w, double intercept,
                                      double* out) {
  for (int first = 0; first < rows; first += group) {
    std::array<decltype(row_at(0)), group> x;
    std::array<simd::Vector<double>, group> sums{};
    for (int r = 0; r < group; ++r) x[r] = row_at(std::min(first + r, rows - 1));
    int c = 0;
    for (; c + 2 <= columns; c += 2) {
      for (int r = 0; r < group; ++r) sums[r] += load_pair(x[r] + c) * simd::load(w + c);
    }
#pragma GCC unroll 4
    for (int r = group - 1; r >= 0; --r)
      out[std::min(first + r, rows - 1)] =
          simd::sum(sums[r]) + (c < columns ? x[r][c] * w[c] : 0) + intercept;
  }
}

/// sum += Σ coef[k] row_at(k).
[[gnu::noinline]] void add_dense(auto row_at, std::span<const double> coef, int columns, double* sum) {
  // Zeros are weeded out first, since a branch on each could not be foreseen.
  std::array<decltype(row_at(0)), RowFeatures::most_slice_rows + group> rows;
  std::array<double, RowFeatures::most_slice_rows + group> scales;
  int size = 0;
  for (int k = 0; k < count(coef); ++k) {
    rows[size] = row_at(k);
    scales[size] = coef[k];
    size += static_cast<int>(coef[k] != 0);
  }
  for (; size % group != 0; scales[size++] = 0) rows[size] = rows[size - 1];
  for (int first = 0; first < size; first += group) {
    const auto terms = [x0 = rows[first], x1 = rows[first + 1], x2 = rows[first + 2], x3 = rows[first + 3],
                        a = scales[first], b = scales[first + 1], c = scales[first + 2],
                        d = scales[first + 3]](int at, auto load) __attribute__((always_inline)) {
      return ((a * load(x0 + at)) + (b * load(x1 + at))) + ((c * load(x2 + at)) + (d * load(x3 + at)));
    };
    int at = 0;
    for (; at + 2 <= columns; at += 2) simd::add_to(sum + at, terms(at, [](auto x) { return load_pair(x); }));
    if (at < columns) sum[at] += terms(at, [](auto x) { return *x; });
  }
}

template <class T>
[[gnu::noinline]] void multiply_rows(const Matrix& X, const T* values, std::span<const int> rows,
                                     const double* w, double intercept, double* out) {
  if (X.indptr.empty()) {
    const auto row_at = [=, columns = X.columns](int k) { return values + (rows[k] * columns); };
    return multiply_dense(row_at, count(rows), X.columns, w, intercept, out);
  }
  const int* indptr = X.indptr.data();
  const int* indices = X.indices.data();
  for (const int row : rows) {
    double total = 0;
    for (int entry = indptr[row]; entry < indptr[row + 1]; ++entry)
      total += values[entry] * w[indices[entry]];
    *out++ = total + intercept;
  }
}

/// sum += Σ coef[k] × the row rows[k].
template <class T>
[[gnu::noinline]] void add_some(const Matrix& X, const T* values, const int* rows,
                                std::span<const double> coef, double* sum) {
  if (X.indptr.empty())
    return add_dense([=, columns = X.columns](int k) { return values + (rows[k] * columns); }, coef,
                     X.columns, sum);
  const int* indices = X.indices.data();
  for (const double scale : coef) {
    const int row = *rows++;
    if (scale == 0) continue;
    for (int entry = X.indptr[row], end = X.indptr[row + 1]; entry < end; ++entry)
      sum[indices[entry]] += scale * values[entry];
  }
}

template <class T>
auto reader_of(std::byte* const* rows) {
  return [rows](int k) { return reinterpret_cast<const T*>(rows[k]); };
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
    X.values.empty() ? add_some(X, X.singles.data(), rows, own, sum)
                     : add_some(X, X.values.data(), rows, own, sum);
    sum[leads ? X.columns : width_ - 1] += sum_of(own);
    rows += own.size();
  }
}

void Span::multiply(const double* x, double* products) const {
  is_precise() ? multiply_dense(reader_of<double>(loaded_.data()), count(loaded_), width_, x, 0, products)
               : multiply_dense(reader_of<float>(loaded_.data()), count(loaded_), width_, x, 0, products);
}

void Span::add(int first, std::span<const double> coef, double* sum) const {
  is_precise() ? add_dense(reader_of<double>(&loaded_[first]), coef, width_, sum)
               : add_dense(reader_of<float>(&loaded_[first]), coef, width_, sum);
}

}  // namespace widemargin::primal
