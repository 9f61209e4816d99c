// In one-hot and 0/1 columns each entry is the same one step, so a dot product only counts the columns that
// two rows share. A vector counts for sixteen points at once, a byte each.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/points.h"
#include "support/buffer.h"

namespace widemargin {

/// The size of every entry of these rows, or 0 unless they are indicators, of few enough columns each for a
/// byte.
double indicator_step(const Points& points, std::span<const int> rows);

class IndicatorTiles {
 public:
  /// Each shared column adds `product` to a dot product.
  IndicatorTiles(const Points& from, std::span<const int> points, double product);

  /// out[lane − first] = x·z + offsets[lane] + `offset`, for whole tiles.
  void arguments(Row row, int first, int last, const float* offsets, float offset, float* out) const;

 private:
  float product_;
  /// Column by column, a byte for each point, and room to read past the last.
  int stride_;
  Buffer<std::uint8_t> cells_;
};

}  // namespace widemargin
