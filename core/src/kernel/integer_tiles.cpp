#include "kernel/integer_tiles.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "kernel/tiles.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::tile;
using simd::tile_vectors;
using Floats = simd::Vector<float>;
using Integers = simd::Vector<std::int32_t>;
using Words = std::uint32_t __attribute__((vector_size(16)));
using Shorts = std::int16_t __attribute__((vector_size(16)));

Floats to_floats(Integers v) { return __builtin_convertvector(v, Floats); }

/// A hash of each counter, spread evenly over ±2³¹.
Floats noise(Words counters) {
  counters = (counters ^ (counters >> 15U)) * 0x2c1b3c6dU;
  return to_floats(std::bit_cast<Integers>((counters ^ (counters >> 13U)) * 0x297a2d39U));
}

}  // namespace

IntegerTiles::IntegerTiles(const Points& from, std::span<const int> points, double step, double scale)
    : step_(step),
      scale_(scale),
      length_(round_up(from.matrix.columns, 2) / 2),
      cells_(round_up(from.matrix.columns, lanes<float>), 0),
      steps_(round_up(count(points), tile<float>), 0),
      tiles_(pack_tiles<std::int32_t>(count(points), length_, [&](int lane, std::int32_t* pairs) {
        steps_[lane] = quantize(from, points[lane], pairs);
      })) {}

float IntegerTiles::quantize(const Points& from, int point, std::int32_t* pairs) {
  const bool is_exact = step_ > 0;
  const double step = is_exact ? step_ : std::sqrt(from.norms[point]) / rounded_length;
  const int columns = from.matrix.columns;
  const float* cells = cells_.data();
  write_cells(from.row(point), step > 0 ? 1 / step : 0, columns, cells_.data());
  // An odd multiple of the golden ratio takes the counters through every word.
  constexpr std::uint32_t stride = 0x9e3779b9U;
  Words counters = (Words{0, 1, 2, 3} + seed_) * stride;
  seed_ += columns;
  for (int c = 0; c < columns; c += lanes<float>, counters += lanes<float> * stride) {
    Floats steps = simd::load(cells + c);
    if (!is_exact) steps += noise(counters) * 0x1p-32F;
    // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
    const auto halves = std::bit_cast<Shorts>(steps + 0x1.8p23F);
    const Shorts packed = __builtin_shufflevector(halves, halves, 0, 2, 4, 6, 0, 2, 4, 6);
    std::memcpy(pairs + (c / 2), &packed, sizeof packed / 2);
  }
  return static_cast<float>(step * scale_);
}

void IntegerTiles::load(const Points& from, std::span<const int> rows) {
  grouped_ = from.matrix.indptr.empty() ? count(rows) / group_rows * group_rows : 0;
  queries_.resize(rows.size());
  if (count(groups_) <= (grouped_ + 1) * length_) groups_.resize(((grouped_ + 1) * length_) + 1);
  if (count(entries_) < (count(rows) - grouped_) * length_)
    entries_.resize((count(rows) - grouped_) * length_);
  Entry* entries = entries_.data();
  int size = 0;
  for (int r = 0; r < count(rows); ++r) {
    std::int32_t* pairs = &groups_[std::min(r, grouped_) * length_];
    const float step = quantize(from, rows[r], pairs);
    for (int pair = r < grouped_ ? length_ : 0; pair < length_; ++pair) {
      entries[size] = {pairs[pair], pair * tile<float>};
      size += static_cast<int>(pairs[pair] != 0);
    }
    queries_[r] = {step, static_cast<float>(from.offsets[rows[r]]), size};
  }
}

void IntegerTiles::group_arguments(int query, int first, int last, const float* offsets, float* const* out,
                                   int shift) const {
  using Sums = GroupSums<std::int32_t>;
  const Query* queries = &queries_[query];
  for (; first < last; first += tile<float>) {
#pragma GCC unroll 1
    for (int lane = 0; lane < tile<float>; lane += Sums::width, shift += Sums::width) {
      Sums sums{};
      sums.add_products(&groups_[query * length_], length_, length_,
                        &tiles_[(static_cast<std::size_t>(length_) * first) + lane]);
      const float* steps = &steps_[first + lane];
      sums.each([&](Integers sum, int r, int v) {
        simd::store(out[query + r] + shift + v,
                    (to_floats(sum) * (simd::load(steps + v) * queries[r].step)) +
                        (simd::load(offsets + first + lane + v) + queries[r].offset));
      });
    }
  }
}

void IntegerTiles::row_arguments(int query, int first, int last, const float* offsets, float* out) const {
  const Query own = queries_[query];
  const std::span entries(entries_.data() + (query == 0 ? 0 : queries_[query - 1].end),
                          entries_.data() + own.end);
  for (; first < last; first += tile<float>, out += tile<float>) {
    const std::int32_t* cells = &tiles_[static_cast<std::size_t>(length_) * first];
    std::array<Integers, tile_vectors> sums{};
    for (const Entry& entry : entries) {
      const std::int32_t* column = cells + entry.place;
      for (int v = 0; v < tile_vectors; ++v)
        sums[v] += product(simd::load(column + (v * lanes<float>)), entry.pair);
    }
    const float* steps = &steps_[first];
    for (int v = 0; v < tile_vectors; ++v) {
      const int lane = v * lanes<float>;
      simd::store(out + lane, (to_floats(sums[v]) * (simd::load(steps + lane) * own.step)) +
                                  (simd::load(offsets + first + lane) + own.offset));
    }
  }
}

void IntegerTiles::arguments(int first, int last, const float* offsets, float* const* out, int shift) const {
  for (int r = 0; r < grouped_; r += group_rows) group_arguments(r, first, last, offsets, out, shift);
  for (int r = grouped_; r < count(queries_); ++r) row_arguments(r, first, last, offsets, out[r] + shift);
}

}  // namespace widemargin
