#include "kernel/panel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <type_traits>

#include "support/vector_math.h"

namespace widemargin {

using simd::lanes;
using simd::splat;
using simd::store;
using simd::Vector;

namespace {

/// Double precision has half the lanes, and a longer series for φ.
constexpr double double_work = 3;
/// A posting costs as much as this many lanes of a whole column.
constexpr int posting_lanes = 8;

constexpr bool is_full(int postings, int width) { return posting_lanes * postings > width; }

}  // namespace

template <class T>
Panel<T>::Panel(const Space& space, std::span<const int> points, Queries queries)
    : space_(&space),
      size_(count(points)),
      root_scale_(std::sqrt(space.frame().scale())),
      cost_((space.cost() * width() * (std::is_same_v<T, double> ? double_work : 1)) +
            space.points().entries_per_row()) {
  if (space.kernel() == KernelName::precomputed) {
    columns_.assign(points.begin(), points.end());
    return;
  }
  const bool differences = space.uses_differences(std::is_same_v<T, double>);
  if (differences) root_scale_ = std::sqrt(space.frame().scale() / 2);
  offsets_ = Buffer<T>(width(), 0);
  for (int lane = 0; lane < size_; ++lane)
    offsets_[lane] = static_cast<T>(space.points().offsets[points[lane]]);
  if (space.is_wide()) {
    pack_index(points);
  } else if (allows_integers && queries == Queries::members && space.step() > 0) {
    integers_.emplace(space.points(), points, root_scale_, false, space.step());
  } else {
    tiles_.emplace(space.points(), points, root_scale_, differences);
  }
}

template <class T>
void Panel<T>::pack_index(std::span<const int> points) {
  const Points& all = space_->points();
  unsigned entries = 0;
  for (const int point : points) entries += all.row(point).size;
  const int buckets = static_cast<int>(std::bit_ceil(std::min<unsigned>(all.matrix.columns, 2 * entries)));
  // A counting sort: each count stands two places up, so that filling leaves the starts in place.
  bucket_starts_.assign(buckets + 2, 0);
  for (const int point : points) {
    const Row row = all.row(point);
    for (int entry = 0; entry < row.size; ++entry) ++bucket_starts_[(row.column(entry) & (buckets - 1)) + 2];
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  postings_.resize(entries);
  columns_.resize(entries);
  for (int lane = 0; lane < size_; ++lane) {
    const Row row = all.row(points[lane]);
    for (int entry = 0; entry < row.size; ++entry) {
      const int posting = bucket_starts_[(row.column(entry) & (buckets - 1)) + 1]++;
      postings_[posting] = {static_cast<T>(row.values[entry] * root_scale_), lane};
      columns_[posting] = row.column(entry);
    }
  }
  for (int bucket = 0; bucket < buckets; ++bucket) {
    const int first = bucket_starts_[bucket];
    const int end = bucket_starts_[bucket + 1];
    if (!is_full(end - first, width())) continue;
    const int middle = (first + end) / 2;
    const int start = count(common_);
    common_.resize(start + width());
    for (int posting = first; posting < end; ++posting) {
      if (columns_[posting] == columns_[middle])
        common_[start + postings_[posting].place] = postings_[posting].value;
    }
    postings_[middle].place = start;
  }
}

template <class T>
void Panel<T>::load(const Points& from, std::span<const int> rows) {
  from_ = &from;
  rows_ = rows;
  if (allows_integers && integers_) integers_->load(from, rows);
  if (tiles_) tiles_->load(from, rows);
}

template <class T>
[[gnu::noinline]] void Panel<T>::index_arguments(Row row, T offset, T* out) const {
  const int width = this->width();
  for (int lane = 0; lane < width; lane += lanes<T>) store(out + lane, simd::load(&offsets_[lane]) + offset);
  const int mask = count(bucket_starts_) - 3;
  const Entry* postings = postings_.data();
  const int* columns = columns_.data();
  for (int entry = 0; entry < row.size; ++entry) {
    const int column = row.column(entry);
    const T value = static_cast<T>(row.values[entry] * root_scale_);
    const int first = bucket_starts_[column & mask];
    const int end = bucket_starts_[(column & mask) + 1];
    if (is_full(end - first, width) && columns[(first + end) / 2] == column) {
      const T* common = &common_[postings[(first + end) / 2].place];
      for (int lane = 0; lane < width; lane += lanes<T>)
        store(out + lane, simd::load(out + lane) + (simd::load(common + lane) * value));
      continue;
    }
    for (int posting = first; posting < end; ++posting) {
      if (columns[posting] == column) out[postings[posting].place] += postings[posting].value * value;
    }
  }
}

template <class T>
void Panel<T>::apply_kernel(T* values, int size) const {
  // Each value is a long chain of operations, so a few vectors go side by side.
  constexpr int chains = std::is_same_v<T, double> ? 3 : 2;
  const auto apply = [values, end = values + size](auto function) __attribute__((noinline)) {
    for (T* at = values; at != end; at += chains * lanes<T>) {
      std::array<Vector<T>, chains> results;
#pragma GCC unroll 3
      for (int v = 0; v < chains; ++v) results[v] = function(simd::load(at + (v * lanes<T>)));
#pragma GCC unroll 3
      for (int v = 0; v < chains; ++v) store(at + (v * lanes<T>), results[v]);
    }
  };
  const int degree = space_->frame().kernel().degree;
  if (space_->kernel() == KernelName::rbf) {
    apply([](Vector<T> t) { return simd::exp2<T>(t); });
  } else if (space_->kernel() == KernelName::sigmoid) {
    apply([](Vector<T> t) { return simd::tanh<T>(t); });
  } else if (space_->kernel() == KernelName::poly) {
    apply([degree](Vector<T> t) { return simd::power(t, degree, splat(T{1})); });
  }
}

template <class T>
void Panel<T>::compute(int first, int last, T* const* out) const {
  if constexpr (allows_integers) {
    if (integers_) integers_->arguments(first, last, offsets_.data(), out);
  }
  if (tiles_) tiles_->arguments(first, last, offsets_.data(), out);
  for (int r = 0; r < count(rows_); ++r) {
    if (space_->kernel() == KernelName::precomputed) {
      const Row row = from_->row(rows_[r]);
      for (int lane = 0; lane < size_; ++lane) out[r][lane] = static_cast<T>(row.values[columns_[lane]]);
    } else if (space_->is_wide()) {
      index_arguments(from_->row(rows_[r]), static_cast<T>(from_->offsets[rows_[r]]), out[r]);
    }
    apply_kernel(out[r], last - first);
    std::fill(out[r] + (std::min(size_, last) - first), out[r] + (last - first), T{0});
  }
}

template class Panel<float>;
template class Panel<double>;

}  // namespace widemargin
