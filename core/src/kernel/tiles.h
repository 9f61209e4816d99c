// Points packed for dot products: a tile of them at a time, and within it column by column.
//
// A cell is a floating-point number, or a pair of 16-bit integers, of which a vector multiplies eight at
// once. Those serve rows on a lattice, where they are exact.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "kernel/points.h"
#include "support/buffer.h"

namespace widemargin {

template <class Cell>
class Tiles {
  static constexpr bool integral = std::is_integral_v<Cell>;
  using Value = std::conditional_t<integral, float, Cell>;

 public:
  /// Every row counts `scale` times its size. For integers, `step` is that of the lattice.
  Tiles(const Points& from, std::span<const int> points, double scale, bool differences, double step = 0);

  void load(const Points& from, std::span<const int> rows);
  /// out[r][lane − first] = x·z + offsets[lane] + the row's own offset, or else −‖x − z‖², for whole tiles.
  void arguments(int first, int last, const Value* offsets, Value* const* out) const;

 private:
  /// A cell of a row, and its place within a tile.
  struct Entry {
    Cell cell;
    int place;
  };

  struct Query {
    Value offset;
    /// Where its entries end, unless it is in a group.
    int end;
  };

  /// Writes `length_` cells and may spoil one more.
  void write(const Points& from, int point, Cell* cells);
  void group_arguments(int query, int first, int last, const Value* offsets, Value* const* out,
                       int shift) const;
  template <bool Differences>
  void row_arguments(int query, int first, int last, const Value* offsets, Value* out) const;

  double scale_;
  bool differences_;
  double step_;
  /// What a product of integers stands for.
  float unit_;
  /// How many cells a row has.
  int length_;
  Buffer<float> unrounded_;
  Buffer<Cell> tiles_;

  std::vector<Query> queries_;
  /// The leading rows of a dense batch, in whole groups, and room for one more.
  std::vector<Cell> groups_;
  int grouped_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace widemargin
