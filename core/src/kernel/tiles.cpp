#include "kernel/tiles.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/simd.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::tile;
using simd::Vector;
using Shorts = Vector<std::int16_t>;

/// Dense rows go this many together against this many vectors of a tile. That fills the registers, and loads
/// about half as much for each product as one row against a whole tile.
constexpr int group_rows = 4;
constexpr int group_vectors = 2;
/// Every row passes over a stretch of tiles of this size while that is in the fastest cache.
constexpr int stretch_bytes = 24 << 10;

/// cells = scale × row, with its zeros.
template <class T>
void write_cells(Row row, double scale, int columns, T* cells) {
  int entry = 0;
  for (; row.indices == nullptr && entry + 2 <= row.size; entry += 2)
    simd::store_pair(cells + entry, simd::load(row.values + entry) * scale);
  if (row.size < columns) std::fill_n(cells + entry, columns - entry, T{0});
  for (; entry < row.size; ++entry) cells[row.column(entry)] = static_cast<T>(row.values[entry] * scale);
}

// A sum in floating point starts from the offsets. One in integers is scaled and gets them at its end.

template <class Cell>
[[gnu::always_inline]] inline Vector<Cell> first_sum(const auto* offsets, const auto& query) {
  if constexpr (std::is_integral_v<Cell>)
    return Vector<Cell>{};
  else
    return simd::load(offsets) + query.offset;
}

[[gnu::always_inline]] inline auto last_sum(auto sum, float unit, const auto* offsets, const auto& query) {
  if constexpr (!std::is_same_v<decltype(sum), Vector<std::int32_t>>)
    return sum;
  else
    return (__builtin_convertvector(sum, Vector<float>) * unit) + (simd::load(offsets) + query.offset);
}

}  // namespace

template <class Cell>
Tiles<Cell>::Tiles(const Points& from, std::span<const int> points, double scale, bool differences,
                   double step)
    : scale_(scale),
      differences_(differences),
      step_(step),
      unit_(static_cast<float>(square(step * scale))),
      length_(integral ? (from.matrix.columns + 1) / 2 : from.matrix.columns),
      unrounded_(integral ? round_up(from.matrix.columns, lanes<float>) : 0, 0),
      tiles_(static_cast<std::size_t>(length_) * round_up(count(points), tile<Cell>), 0),
      groups_(length_ + 1) {
  for (int lane = 0; lane < count(points); ++lane) {
    write(from, points[lane], groups_.data());
    Cell* cells =
        &tiles_[(static_cast<std::size_t>(length_) * (lane - (lane % tile<Cell>))) + (lane % tile<Cell>)];
    for (int c = 0; c < length_; ++c) cells[c * tile<Cell>] = groups_[c];
  }
}

template <class Cell>
void Tiles<Cell>::write(const Points& from, int point, Cell* cells) {
  const int columns = from.matrix.columns;
  if constexpr (!integral) {
    write_cells(from.row(point), scale_, columns, cells);
    return;
  }
  float* steps = unrounded_.data();
  write_cells(from.row(point), 1 / step_, columns, steps);
  for (int c = 0; c < columns; c += lanes<float>) {
    // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
    const auto halves = std::bit_cast<Shorts>(simd::load(steps + c) + 0x1.8p23F);
    const Shorts packed = __builtin_shufflevector(halves, halves, 0, 2, 4, 6, 0, 2, 4, 6);
    std::memcpy(cells + (c / 2), &packed, sizeof packed / 2);
  }
}

template <class Cell>
void Tiles<Cell>::load(const Points& from, std::span<const int> rows) {
  grouped_ = from.matrix.indptr.empty() && !differences_ ? count(rows) / group_rows * group_rows : 0;
  queries_.resize(rows.size());
  if (count(groups_) <= (grouped_ + 1) * length_) groups_.resize(((grouped_ + 1) * length_) + 1);
  if (count(entries_) < (count(rows) - grouped_) * length_)
    entries_.resize((count(rows) - grouped_) * length_);
  Entry* entry = entries_.data();
  for (int r = 0; r < count(rows); ++r) {
    Cell* cells = &groups_[std::min(r, grouped_) * length_];
    const bool is_written = integral || differences_ || r < grouped_;
    if (is_written) write(from, rows[r], cells);
    const Row row = is_written ? Row{} : from.row(rows[r]);
    for (int k = 0; k < row.size; ++k)
      *entry++ = {static_cast<Cell>(row.values[k] * scale_), row.column(k) * tile<Cell>};
    // A difference needs the zeros too.
    for (int c = 0; is_written && r >= grouped_ && c < length_; ++c) {
      *entry = {cells[c], c * tile<Cell>};
      entry += static_cast<int>(!integral || cells[c] != 0);
    }
    queries_[r] = {static_cast<Value>(from.offsets[rows[r]]), static_cast<int>(entry - entries_.data())};
  }
}

/// Writes the group's rows of `out`, in which lane `first` lies at `shift`.
template <class Cell>
[[gnu::noinline]] void Tiles<Cell>::group_arguments(int query, int first, int last, const Value* offsets,
                                                    Value* const* out, int shift) const {
  constexpr int width = group_vectors * lanes<Cell>;
  const Query* queries = &queries_[query];
  const int length = length_;
#pragma GCC unroll 1
  for (int lane = first; lane < last; lane += width, shift += width) {
    std::array<Vector<Cell>, group_rows * group_vectors> sums;
    const auto each = [&sums](auto action) __attribute__((always_inline)) {
#pragma GCC unroll 8
      for (int k = 0; k < group_rows * group_vectors; ++k)
        action(sums[k], k / group_vectors, k % group_vectors * lanes<Cell>);
    };
    each([&](auto& sum, int r, int v) { sum = first_sum<Cell>(offsets + lane + v, queries[r]); });
    const Cell* z =
        &tiles_[(static_cast<std::size_t>(length) * (lane - (lane % tile<Cell>))) + (lane % tile<Cell>)];
    for (const Cell *x = &groups_[query * length], *end = x + length; x != end; ++x, z += tile<Cell>)
      each([&](auto& sum, int r, int v) { sum += simd::product(simd::load(z + v), x[r * length]); });
    each([&](auto& sum, int r, int v) {
      simd::store(out[query + r] + shift + v, last_sum(sum, unit_, offsets + lane + v, queries[r]));
    });
  }
}

template <class Cell>
template <bool Differences>
[[gnu::noinline]] void Tiles<Cell>::row_arguments(int query, int first, int last, const Value* offsets,
                                                  Value* out) const {
  const Query own = queries_[query];
  const std::span entries(entries_.data() + (query == 0 ? 0 : queries_[query - 1].end),
                          entries_.data() + own.end);
  const Cell* cells = &tiles_[static_cast<std::size_t>(length_) * first];
  for (const int stride = length_ * tile<Cell>; first < last;
       first += tile<Cell>, cells += stride, out += tile<Cell>) {
    std::array<Vector<Cell>, simd::tile_vectors> sums{};
#pragma GCC unroll 6
    for (int v = 0; v < simd::tile_vectors; ++v) {
      if constexpr (!Differences) sums[v] = first_sum<Cell>(offsets + first + (v * lanes<Cell>), own);
    }
    for (const Entry& entry : entries) {
      const Cell x = entry.cell;
      const Cell* column = cells + entry.place;
#pragma GCC unroll 6
      for (int v = 0; v < simd::tile_vectors; ++v) {
        const Vector<Cell> z = simd::load(column + (v * lanes<Cell>));
        sums[v] = Differences ? sums[v] - ((z - x) * (z - x)) : sums[v] + simd::product(z, x);
      }
    }
#pragma GCC unroll 6
    for (int v = 0, lane = 0; v < simd::tile_vectors; ++v, lane += lanes<Cell>)
      simd::store(out + lane, last_sum(sums[v], unit_, offsets + first + lane, own));
  }
}

template <class Cell>
void Tiles<Cell>::arguments(int first, int last, const Value* offsets, Value* const* out) const {
  const int stretch =
      tile<Cell> * (1 + (stretch_bytes / (tile<Cell> * static_cast<int>(sizeof(Cell))) / length_));
  for (int begin = first; begin < last; begin += stretch) {
    const int end = std::min(last, begin + stretch);
    for (int r = 0; r < grouped_; r += group_rows)
      group_arguments(r, begin, end, offsets, out, begin - first);
    for (int r = grouped_; r < count(queries_); ++r) {
      Value* own = out[r] + (begin - first);
      differences_ ? row_arguments<!integral>(r, begin, end, offsets, own)
                   : row_arguments<false>(r, begin, end, offsets, own);
    }
  }
}

template class Tiles<float>;
template class Tiles<double>;
template class Tiles<std::int32_t>;

}  // namespace widemargin
