// Kernel values between any row and a packed set of points. Training and prediction both come through here.
//
// k(x, z) has the same bits whichever of the two is packed, and however rows are batched.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/indicator_tiles.h"
#include "kernel/integer_tiles.h"
#include "kernel/space.h"
#include "support/buffer.h"
#include "support/build.h"
#include "support/simd.h"

namespace widemargin {

/// The rows that a panel will be given. Only a space's own members are known to lie on its lattice. `rough`
/// ones are rounded to integers, as the panel's points then are.
enum class Queries : std::uint8_t { any, members, rough };

template <class T>
class Panel {
 public:
  Panel(const Space& space, std::span<const int> points, Queries queries = Queries::any);

  [[nodiscard]] int size() const { return size_; }
  /// The length of a row of values: `size()` rounded up to whole tiles.
  [[nodiscard]] int width() const { return round_up(size_, simd::tile<T>); }
  /// The work of one row.
  [[nodiscard]] double cost() const { return cost_; }

  /// out[r][lane] = k(rows[r] of `from`, packed point `lane`). `from` lies in the space's frame.
  void evaluate(const Points& from, std::span<const int> rows, T* const* out) {
    load(from, rows);
    compute(0, width(), out);
  }

  /// The same in steps. The arguments must last while values are computed.
  void load(const Points& from, std::span<const int> rows);
  /// out[r][lane − first], for whole tiles. Unless `is_tiled`, those must be all of them.
  void compute(int first, int last, T* const* out) const;
  [[nodiscard]] bool is_tiled() const {
    return space_->kernel() != KernelName::precomputed && !space_->is_wide();
  }

 private:
  /// A value and its place: in a query, within a tile; in the inverted index, a lane.
  struct Entry {
    T value;
    int place;
  };

  void pack_index(std::span<const int> points);
  /// A column that this many points share is added to all lanes, a vector at a time, sooner than to each of
  /// them.
  [[nodiscard]] int least_common() const { return 1 + (width() / (3 * simd::lanes<T>)); }
  void spread_common_columns();
  template <bool Differences>
  void tile_arguments(std::span<const Entry> query, T offset, int first, int last, T* out) const;
  void group_arguments(int first_row, int first, int last, T* const* out, int shift) const;
  void packed_arguments(int first, int last, T* const* out) const;
  void index_arguments(Row row, T offset, T* out) const;
  void apply_kernel(T* values, int size) const;

  const Space* space_;
  int size_;
  double root_scale_;
  double cost_;
  bool differences_;
  Buffer<T> offsets_;
  const Points* from_ = nullptr;
  std::span<const int> rows_;

  Buffer<T> tiles_;
  /// The leading rows of a dense batch, in whole groups.
  std::vector<T> groups_;
  int grouped_ = 0;
  /// The other rows.
  std::vector<Entry> queries_;
  std::vector<int> query_starts_;
  /// Either may stand in for the tiles.
  Shortcut<IntegerTiles> integers_;
  Shortcut<IndicatorTiles> indicators_;

  /// For wide data: entries by bucket, where a column's bucket is its low bits. A common column that has its
  /// bucket to itself is also row k of `tiles_`, and its first entry's place is then −1 − k.
  std::vector<int> bucket_starts_;
  std::vector<Entry> postings_;
  /// The column of each posting or, for a precomputed kernel, of each lane.
  std::vector<int> columns_;
};

}  // namespace widemargin
