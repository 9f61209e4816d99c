#include "kernel/indicator_tiles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "support/simd.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::tile;
using simd::tile_vectors;

constexpr int most_entries = std::numeric_limits<std::uint8_t>::max();

/// Where a lane's byte lies. Four neighbours have the same place in four words, so that shifts unpack them.
constexpr int byte_of(int lane) { return (lane & ~15) + (lane % 4 * 4) + (lane / 4 % 4); }

}  // namespace

double indicator_step(const Points& points, std::span<const int> rows) {
  if (points.matrix.indptr.empty()) return 0;
  // A column whose commonest value is 1 has entries of −1 in the frame.
  std::vector<double> entry_of(points.matrix.columns);
  double step = 0;
  for (const int point : rows) {
    const Row row = points.row(point);
    if (row.size > most_entries) return 0;
    for (int entry = 0; entry < row.size; ++entry) {
      const double value = row.values[entry];
      double& known = entry_of[row.column(entry)];
      if (value == known) continue;
      if (step == 0) step = std::abs(value);
      if (known != 0 || std::abs(value) != step) return 0;
      known = value;
    }
  }
  return step;
}

IndicatorTiles::IndicatorTiles(const Points& from, std::span<const int> points, double product)
    : product_(static_cast<float>(product)),
      stride_(round_up(count(points), lanes<std::uint8_t>) + tile<std::uint8_t>),
      cells_(static_cast<std::size_t>(stride_) * from.matrix.columns, 0) {
  for (int lane = 0; lane < count(points); ++lane) {
    const Row row = from.row(points[lane]);
    for (int entry = 0; entry < row.size; ++entry)
      cells_[(static_cast<std::size_t>(row.indices[entry]) * stride_) + byte_of(lane)] = 1;
  }
}

void IndicatorTiles::arguments(Row row, int first, int last, const float* offsets, float offset,
                               float* out) const {
  using Words = simd::Bits<float>;
  for (int begin = first & -lanes<std::uint8_t>; begin < last; begin += tile<std::uint8_t>) {
    simd::Tile<std::uint8_t> counts{};
    const std::uint8_t* cells = cells_.data() + begin;
    for (const int column : std::span(row.indices, row.size)) {
      const std::uint8_t* own = cells + (static_cast<std::size_t>(column) * stride_);
      for (int v = 0; v < tile_vectors; ++v) counts[v] += simd::load(own + (v * lanes<std::uint8_t>));
    }
    std::array<std::uint8_t, tile<std::uint8_t>> bytes;
    counts.store(bytes.data());
    // Panels start and end on multiples of eight lanes.
    for (int lane = std::max(begin, first), end = std::min(last, begin + tile<std::uint8_t>); lane < end;
         lane += 8) {
      const Words words = std::bit_cast<Words>(simd::load(&bytes[(lane - begin) & ~15])) >> (2 * (lane & 8));
      for (int half = 0; half < 2; ++half) {
        const auto shared = __builtin_convertvector((words >> (8 * half)) & 255, simd::Vector<float>);
        const int at = lane + (half * lanes<float>);
        simd::store(out + at - first, (shared * product_) + (simd::load(offsets + at) + offset));
      }
    }
  }
}

}  // namespace widemargin
