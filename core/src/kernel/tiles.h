// The layout in which points are packed: a tile of them at a time, and within it column by column. Cells are
// floating-point numbers, or pairs of 16-bit integers.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

#include "kernel/points.h"
#include "support/buffer.h"
#include "support/build.h"
#include "support/simd.h"

namespace widemargin {

/// Dense rows go this many together against this many vectors of a tile. That fills the registers, and loads
/// about half as much for each product as one row against a whole tile.
inline constexpr int group_rows = 4;
inline constexpr int group_vectors = 2;

/// cells = scale × row, with its zeros.
template <class T>
void write_cells(Row row, double scale, int columns, T* cells) {
  if (can_train && row.indices == nullptr && row.size == columns) {
    for (int c = 0; c < columns; ++c) cells[c] = static_cast<T>(row.values[c] * scale);
    return;
  }
  std::fill_n(cells, columns, T{0});
  for (int entry = 0; entry < row.size; ++entry)
    cells[row.column(entry)] = static_cast<T>(row.values[entry] * scale);
}

/// `write(lane, cells)` gives the `length` cells of each point. The last tile is filled up with zeros.
template <class T>
Buffer<T> pack_tiles(int size, int length, auto write) {
  // Points are transposed a square at a time, or by a module that only predicts, a cell at a time.
  constexpr int side = can_train ? simd::lanes<T> : 1;
  constexpr int tile = simd::tile<T>;
  const int padded = round_up(length, side);
  const int width = round_up(size, tile);
  // The padding lands on cells that are written later, or on the spare ones.
  Buffer<T> tiles((static_cast<std::size_t>(length) * width) + (side * tile));
  const Buffer<T> square(side * padded, 0);
  for (int first = 0; first < width; first += side) {
#pragma GCC unroll 1
    for (int r = 0; r < side; ++r) {
      if (first + r < size) {
        write(first + r, &square[r * padded]);
      } else {
        std::fill_n(&square[r * padded], length, T{0});
      }
    }
    T* cells = &tiles[(static_cast<std::size_t>(length) * (first - (first % tile))) + (first % tile)];
    for (int c = 0; c < length; c += side) {
      if constexpr (can_train) {
        simd::transpose(&square[c], padded, cells + (c * tile), tile);
      } else {
        cells[c * tile] = square[c];
      }
    }
  }
  return tiles;
}

template <class T>
simd::Vector<T> product(simd::Vector<T> z, T x) {
  if constexpr (std::is_integral_v<T>) {
    return simd::dot_pairs(z, simd::splat(x));
  } else {
    return z * x;
  }
}

/// The sums of a group of rows against part of a tile.
template <class T>
struct GroupSums : std::array<simd::Vector<T>, group_rows * group_vectors> {
  static constexpr int width = group_vectors * simd::lanes<T>;

  /// Calls `action(sum, row, lane)`.
  void each(auto action) {
#pragma GCC unroll 8
    for (int k = 0; k < group_rows * group_vectors; ++k)
      action((*this)[k], k / group_vectors, k % group_vectors * simd::lanes<T>);
  }

  /// The rows of `x` lie `stride` apart.
  void add_products(const T* x, int stride, int length, const T* z) {
    for (const T* end = x + length; x != end; ++x, z += simd::tile<T>)
      each([&](auto& sum, int r, int v) { sum += product(simd::load(z + v), x[r * stride]); });
  }
};

}  // namespace widemargin
