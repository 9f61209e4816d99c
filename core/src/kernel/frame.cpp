#include "kernel/frame.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "support/dense.h"
#include "support/vector_math.h"

namespace widemargin {

Frame::Frame(const Kernel& kernel, const Scaling& scaling, std::vector<double> origin, int columns,
             bool centered)
    : kernel_(kernel),
      centered_(centered && kernel.name == KernelName::linear),
      origin_(std::move(origin)),
      factor_(scaling.factor) {
  origin_.resize(columns, 0);
  factor_.resize(columns, 1);
  displacement_.resize(columns);
  for (int c = 0; c < columns; ++c) {
    displacement_[c] = (origin_[c] - (scaling.center.empty() ? 0 : scaling.center[c])) * factor_[c];
    displacement_norm_ += square(displacement_[c]);
    if (origin_[c] != 0) shifted_.push_back(c);
  }
  if (kernel.name == KernelName::rbf) scale_ = 2 * kernel.gamma * std::numbers::log2e;
  if (kernel.name == KernelName::poly || kernel.name == KernelName::sigmoid) scale_ = kernel.gamma;
}

/// Writes the non-zero entries of x′ and counts them. It may write one entry past the last.
int Frame::place_entries(Row row, double* values, int* indices) const {
  const double* origin = origin_.data();
  const double* factor = factor_.data();
  int size = 0;
  const auto put = [&](int column, double x) {
    const double value = (x - origin[column]) * factor[column];
    values[size] = value;
    indices[size] = column;
    size += static_cast<int>(value != 0);
  };
  if (row.indices == nullptr) {
    for (int column = 0; column < row.size; ++column) put(column, row.values[column]);
    return size;
  }
  auto shifted = shifted_.begin();
  for (int entry = 0; entry < row.size; ++entry) {
    const int column = row.indices[entry];
    for (; shifted != shifted_.end() && *shifted <= column; ++shifted) {
      if (*shifted < column) put(*shifted, 0);
    }
    put(column, row.values[entry]);
  }
  for (; shifted != shifted_.end(); ++shifted) put(*shifted, 0);
  return size;
}

Points Frame::prepare(const Matrix& X, int rows) const {
  constexpr int most_sampled = 32;
  constexpr double dense_from = 0.7;
  const int sampled = std::min(X.rows, most_sampled);
  double entries = 0;
  std::vector<double> values;
  std::vector<int> indices;
  RowReader read(X);
  for (int s = 0; s < sampled; ++s) {
    const Row row = read(static_cast<int>(static_cast<double>(s) * X.rows / sampled));
    values.resize(row.size + shifted_.size() + 1);
    indices.resize(values.size());
    entries += place_entries(row, values.data(), indices.data());
  }
  Points points;
  Matrix& matrix = points.matrix;
  matrix.columns = X.columns;
  const double per_row = entries / std::max(sampled, 1);
  if (per_row >= dense_from * X.columns) {
    matrix.values.reserve(static_cast<std::size_t>(rows) * X.columns);
  } else {
    const double most = X.entries() + (static_cast<double>(X.rows) * count(shifted_));
    matrix.indptr.push_back(0);
    matrix.values.reserve(static_cast<std::size_t>(std::min(most, 1.25 * per_row * rows)) + 1);
    matrix.indices.reserve(matrix.values.capacity());
  }
  points.norms.reserve(rows);
  points.offsets.reserve(rows);
  return points;
}

void Frame::place(const Matrix& X, int first, int last, Points& points) const {
  Matrix& matrix = points.matrix;
  const bool dense = matrix.indptr.empty();
  std::vector<double> values;
  std::vector<int> indices;
  RowReader read(X);
  for (int r = first; r < last; ++r) {
    const Row given = read(r);
    if (values.size() <= given.size + shifted_.size()) {
      values.resize(given.size + shifted_.size() + 1);
      indices.resize(values.size());
    }
    // Sums go by the entries that are not zero, so that dense and sparse rows give the same bits.
    const Row row{values.data(), indices.data(), place_entries(given, values.data(), indices.data())};
    const std::size_t start = matrix.values.size();
    if (dense) {
      matrix.values.resize(start + X.columns);
      row.add_to(&matrix.values[start], 1);
    } else {
      matrix.values.resize(start + row.size);
      matrix.indices.resize(start + row.size);
      std::copy_n(row.values, row.size, matrix.values.data() + start);
      std::copy_n(row.indices, row.size, matrix.indices.data() + start);
      matrix.indptr.push_back(count(matrix.values));
    }
    ++matrix.rows;

    const double norm = dot(row.values, row.values, row.size);
    double offset = 0;
    if (kernel_.name == KernelName::rbf) {
      offset = -scale_ * norm / 2;
    } else if (!centered_) {
      offset = scale_ * (row.dot(displacement_.data()) + (displacement_norm_ / 2));
      if (kernel_.name != KernelName::linear) offset += kernel_.coef0 / 2;
    }
    points.norms.push_back(norm);
    points.offsets.push_back(offset);
  }
}

int Frame::rows_per_slice(const Matrix& X) const {
  constexpr double slice_cells = 1 << 15;
  const double per_row = (X.entries() / std::max(X.rows, 1)) + count(shifted_) + 16;
  return round_up(static_cast<int>(slice_cells / per_row) + 1, 16);
}

double Frame::diagonal(const Points& points, int point) const {
  if (kernel_.name == KernelName::rbf) return 1;
  if (kernel_.name == KernelName::precomputed) return points.row(point).values[point];
  const double argument = (scale_ * points.norms[point]) + (2 * points.offsets[point]);
  if (kernel_.name == KernelName::poly) return simd::power(argument, kernel_.degree, 1.0);
  return kernel_.name == KernelName::sigmoid ? simd::tanh<double>(simd::splat(argument))[0] : argument;
}

std::vector<double> Frame::weights(const Points& points, const Expansion& expansion) const {
  if (!expansion.weights.empty()) return expansion.weights;
  std::vector<double> w = points.combine(expansion.support, expansion.coef);
  if (!centered_) add_scaled(w, sum_of(expansion.coef), displacement_);
  return w;
}

double Frame::at_origin(std::span<const double> w) const { return dot(w, displacement_); }

LinearForm Frame::in_callers_units(std::vector<double> w, double intercept) const {
  double shift = 0;
  for (int c = 0; c < count(w); ++c) {
    shift += w[c] * (displacement_[c] - (origin_[c] * factor_[c]));
    w[c] *= factor_[c];
  }
  return {std::move(w), intercept + shift};
}

}  // namespace widemargin
