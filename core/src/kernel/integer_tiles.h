// Dot products in 16-bit integers, of which a vector multiplies eight at once. On a lattice they are exact.
//
// Any other row is rounded to a step of its own, up or down at random in proportion to its distance from
// each. The errors are then independent and have no bias whatever the data, as Hoeffding's bound needs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/points.h"
#include "support/buffer.h"

namespace widemargin {

class IntegerTiles {
 public:
  /// The length in steps of a row that is rounded. No entry or dot product can then overflow.
  static constexpr double rounded_length = 32000;

  /// `step` is that of the lattice, or 0 to round. Every row counts `scale` times its size.
  IntegerTiles(const Points& from, std::span<const int> points, double step, double scale);

  void load(const Points& from, std::span<const int> rows);
  /// out[r][shift + lane − first] = x·z + offsets[lane] + the row's own offset, for whole tiles.
  void arguments(int first, int last, const float* offsets, float* const* out, int shift) const;

 private:
  /// Two neighbouring columns of a query, and their place within a tile.
  struct Entry {
    std::int32_t pair;
    int place;
  };

  struct Query {
    float step;
    float offset;
    /// Where its entries end, unless it is in a group.
    int end;
  };

  /// Writes `length_` pairs and may spoil one more. Returns the step, times the scale.
  float quantize(const Points& from, int point, std::int32_t* pairs);
  void group_arguments(int query, int first, int last, const float* offsets, float* const* out,
                       int shift) const;
  void row_arguments(int query, int first, int last, const float* offsets, float* out) const;

  double step_;
  double scale_;
  /// How many pairs a row has.
  int length_;
  std::uint32_t seed_ = 0;
  Buffer<float> cells_;
  Buffer<float> steps_;
  Buffer<std::int32_t> tiles_;

  std::vector<Query> queries_;
  /// The leading rows of a dense batch, in whole groups, and room for one more.
  std::vector<std::int32_t> groups_;
  int grouped_ = 0;
  /// The pairs of the other rows that are not zero.
  std::vector<Entry> entries_;
};

}  // namespace widemargin
