#include "kernel/panel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <type_traits>

#include "kernel/tiles.h"
#include "support/build.h"
#include "support/vector_math.h"

namespace widemargin {

using simd::lanes;
using simd::splat;
using simd::store;
using simd::tile;
using simd::tile_vectors;
using simd::Vector;

namespace {

/// Double precision has half the lanes, and a longer series for φ.
constexpr double double_work = 3;
/// Every row passes over a stretch of tiles of this size while that is in the fastest cache.
constexpr int stretch_bytes = 24 << 10;
/// Groups save a tenth of the time. In double precision that is not worth their size to a module that only
/// predicts.
template <class T>
constexpr bool has_groups = can_train || std::is_same_v<T, float>;

}  // namespace

template <class T>
Panel<T>::Panel(const Space& space, std::span<const int> points, Queries queries)
    : space_(&space),
      size_(count(points)),
      root_scale_(std::sqrt(space.frame().scale())),
      cost_((space.cost() * width() * (std::is_same_v<T, double> ? double_work : 1)) +
            space.points().entries_per_row()),
      differences_(space.uses_differences(std::is_same_v<T, double>)) {
  if (space.kernel() == KernelName::precomputed) {
    columns_.assign(points.begin(), points.end());
    return;
  }
  if (differences_) root_scale_ = std::sqrt(space.frame().scale() / 2);
  offsets_ = Buffer<T>(width(), 0);
  for (int lane = 0; lane < size_; ++lane)
    offsets_[lane] = static_cast<T>(space.points().offsets[points[lane]]);
  const bool allows_integers = can_train && std::is_same_v<T, float>;
  if (space.is_wide()) {
    pack_index(points);
  } else if (allows_integers && queries == Queries::members && space.has_indicators()) {
    indicators_.emplace(space.points(), points, square(space.step() * root_scale_));
  } else if (allows_integers &&
             (queries == Queries::rough || (queries == Queries::members && space.step() > 0))) {
    integers_.emplace(space.points(), points, space.step(), root_scale_);
  } else {
    const int columns = space.points().matrix.columns;
    tiles_ = pack_tiles<T>(size_, columns, [&](int lane, T* cells) {
      write_cells(space.points().row(points[lane]), root_scale_, columns, cells);
    });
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
  if (can_train) spread_common_columns();
}

template <class T>
void Panel<T>::spread_common_columns() {
  const auto is_common = [this](int bucket) {
    const auto own = std::span(columns_).first(bucket_starts_[bucket + 1]).subspan(bucket_starts_[bucket]);
    return count(own) >= least_common() && std::ranges::count(own, own[0]) == count(own);
  };
  std::vector<int> common;
  for (int bucket = 0; bucket + 2 < count(bucket_starts_); ++bucket) {
    if (is_common(bucket)) common.push_back(bucket);
  }
  tiles_ = Buffer<T>(common.size() * width(), 0);
  for (int k = 0; k < count(common); ++k) {
    const int first = bucket_starts_[common[k]];
    for (int posting = first; posting < bucket_starts_[common[k] + 1]; ++posting)
      tiles_[(k * width()) + postings_[posting].place] = postings_[posting].value;
    postings_[first].place = -1 - k;
  }
}

template <class T>
void Panel<T>::load(const Points& from, std::span<const int> rows) {
  from_ = &from;
  rows_ = rows;
  if (integers_) integers_->load(from, rows);
  if (integers_ || indicators_ || !is_tiled()) return;
  const int columns = from.matrix.columns;
  grouped_ = has_groups<T> && from.matrix.indptr.empty() && !differences_
                 ? count(rows) / group_rows * group_rows
                 : 0;
  if (has_groups<T> && count(groups_) < grouped_ * columns) groups_.resize(grouped_ * columns);
  for (int r = 0; has_groups<T> && r < grouped_; ++r)
    write_cells(from.row(rows[r]), root_scale_, columns, &groups_[r * columns]);
  query_starts_.assign(1, 0);
  for (const int r : rows.subspan(grouped_)) {
    const Row row = from.row(r);
    const int start = query_starts_.back();
    const int size = differences_ ? columns : row.size;
    if (count(queries_) < start + size) queries_.resize(start + size);
    Entry* query = queries_.data() + start;
    // A difference needs the zeros too.
    for (int column = 0; differences_ && column < size; ++column) query[column] = {0, column * tile<T>};
    for (int entry = 0; entry < row.size; ++entry) {
      const int column = row.column(entry);
      query[differences_ ? column : entry] = {static_cast<T>(row.values[entry] * root_scale_),
                                              column * tile<T>};
    }
    query_starts_.push_back(start + size);
  }
}

template <class T>
template <bool Differences>
void Panel<T>::tile_arguments(std::span<const Entry> query, T offset, int first, int last, T* out) const {
  const std::size_t columns = space_->points().matrix.columns;
  const T* cells = tiles_.data() + (columns * first);
  const T* offsets = offsets_.data();
  for (; first < last; first += tile<T>, cells += columns * tile<T>, out += tile<T>) {
    simd::Tile<T> sums{};
    if constexpr (!Differences) {
#pragma GCC unroll 6
      for (int v = 0; v < tile_vectors; ++v) sums[v] = simd::load(offsets + first + (v * lanes<T>)) + offset;
    }
    for (const Entry& entry : query) {
      const Vector<T> x = splat(entry.value);
      const T* column = cells + entry.place;
#pragma GCC unroll 6
      for (int v = 0; v < tile_vectors; ++v) {
        const Vector<T> z = simd::load(column + (v * lanes<T>));
        sums[v] = Differences ? sums[v] - ((z - x) * (z - x)) : sums[v] + (z * x);
      }
    }
    sums.store(out);
  }
}

/// Writes the group's rows of `out`, in which lane `first` lies at `shift`.
template <class T>
void Panel<T>::group_arguments(int first_row, int first, int last, T* const* out, int shift) const {
  const int columns = from_->matrix.columns;
  const T* group = &groups_[first_row * columns];
  std::array<T, group_rows> offsets;
  for (int r = 0; r < group_rows; ++r) offsets[r] = static_cast<T>(from_->offsets[rows_[first_row + r]]);
  for (; first < last; first += tile<T>) {
#pragma GCC unroll 1
    for (int lane = 0; lane < tile<T>; lane += GroupSums<T>::width, shift += GroupSums<T>::width) {
      GroupSums<T> sums;
      const T* z = &offsets_[first + lane];
      sums.each([&](auto& sum, int r, int v) { sum = simd::load(z + v) + offsets[r]; });
      sums.add_products(group, columns, columns, &tiles_[(static_cast<std::size_t>(columns) * first) + lane]);
      sums.each([&](auto& sum, int r, int v) { store(out[first_row + r] + shift + v, sum); });
    }
  }
}

template <class T>
void Panel<T>::packed_arguments(int first, int last, T* const* out) const {
  const int stretch =
      tile<T> * (1 + (stretch_bytes / (tile<T> * static_cast<int>(sizeof(T))) / from_->matrix.columns));
  for (int begin = first; begin < last; begin += stretch) {
    const int end = std::min(last, begin + stretch);
    if constexpr (std::is_same_v<T, float>) {
      if (integers_) {
        integers_->arguments(begin, end, offsets_.data(), out, begin - first);
        continue;
      }
    }
    for (int r = 0; has_groups<T> && r < grouped_; r += group_rows)
      group_arguments(r, begin, end, out, begin - first);
    for (int r = grouped_; r < count(rows_); ++r) {
      const T offset = static_cast<T>(from_->offsets[rows_[r]]);
      T* arguments = out[r] + (begin - first);
      const int* starts = &query_starts_[r - grouped_];
      const std::span query(queries_.data() + starts[0], queries_.data() + starts[1]);
      if (differences_) {
        tile_arguments<true>(query, 0, begin, end, arguments);
      } else {
        tile_arguments<false>(query, offset, begin, end, arguments);
      }
    }
  }
}

template <class T>
void Panel<T>::index_arguments(Row row, T offset, T* out) const {
  for (int lane = 0; lane < width(); lane += lanes<T>)
    store(out + lane, simd::load(&offsets_[lane]) + offset);
  const int mask = count(bucket_starts_) - 3;
  const Entry* postings = postings_.data();
  const int* columns = columns_.data();
  const int common = least_common();
  const int lanes_in_all = width();
  for (int entry = 0; entry < row.size; ++entry) {
    const int column = row.column(entry);
    const T value = static_cast<T>(row.values[entry] * root_scale_);
    const int first = bucket_starts_[column & mask];
    const int end = bucket_starts_[(column & mask) + 1];
    if (can_train && end - first >= common && postings[first].place < 0) {
      const T* cells = &tiles_[(-1 - postings[first].place) * lanes_in_all];
      for (int lane = columns[first] == column ? 0 : lanes_in_all; lane < lanes_in_all; lane += tile<T>) {
        for (int v = lane; v < lane + tile<T>; v += lanes<T>)
          store(out + v, simd::load(out + v) + (simd::load(cells + v) * value));
      }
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
  const auto apply = [values, end = values + size](auto function) {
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
    simd::Tile<T> ones;
    ones.fill(splat(T{1}));
    for (T *at = values, *end = values + size; at != end; at += tile<T>)
      simd::power(simd::Tile<T>::load(at), degree, ones).store(at);
  }
}

template <class T>
void Panel<T>::compute(int first, int last, T* const* out) const {
  if (is_tiled() && !indicators_) packed_arguments(first, last, out);
  for (int r = 0; r < count(rows_); ++r) {
    if (space_->kernel() == KernelName::precomputed) {
      const Row row = from_->row(rows_[r]);
      for (int lane = 0; lane < size_; ++lane) out[r][lane] = static_cast<T>(row.values[columns_[lane]]);
    } else if (space_->is_wide()) {
      index_arguments(from_->row(rows_[r]), static_cast<T>(from_->offsets[rows_[r]]), out[r]);
    } else if constexpr (std::is_same_v<T, float>) {
      const auto offset = static_cast<T>(from_->offsets[rows_[r]]);
      if (indicators_)
        indicators_->arguments(from_->row(rows_[r]), first, last, offsets_.data(), offset, out[r]);
    }
    apply_kernel(out[r], last - first);
    std::fill(out[r] + (std::min(size_, last) - first), out[r] + (last - first), T{0});
  }
}

template class Panel<float>;
template class Panel<double>;

}  // namespace widemargin
