// Kernel values between any row and a packed set of points. Training and prediction both come through here.
//
// k(x, z) has the same bits whichever of the two is packed, and however rows are batched.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/space.h"
#include "kernel/tiles.h"
#include "support/buffer.h"
#include "support/build.h"
#include "support/simd.h"

namespace widemargin {

/// The rows that a panel will be given. Only a space's own members are known to lie on its lattice.
enum class Queries : std::uint8_t { any, members };

template <class T>
class Panel {
 public:
  Panel(const Space& space, std::span<const int> points, Queries queries = Queries::any);

  [[nodiscard]] int size() const { return size_; }
  /// The length of a row of values: `size()` rounded up to whole tiles.
  [[nodiscard]] int width() const { return round_up(size_, simd::tile<T>); }
  [[nodiscard]] bool has_common_columns() const { return !common_.empty(); }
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
  static constexpr bool allows_integers = can_train && std::is_same_v<T, float>;

  /// A value in the inverted index, and its lane.
  struct Entry {
    T value;
    int place;
  };

  void pack_index(std::span<const int> points);
  void index_arguments(Row row, T offset, T* out) const;
  void apply_kernel(T* values, int size) const;

  const Space* space_;
  int size_;
  double root_scale_;
  double cost_;
  Buffer<T> offsets_;
  const Points* from_ = nullptr;
  std::span<const int> rows_;

  /// At most one of these is set.
  std::optional<Tiles<T>> tiles_;
  std::optional<Tiles<std::int32_t>> integers_;

  /// For wide data: entries by bucket, where a column's bucket is its low bits.
  std::vector<int> bucket_starts_;
  std::vector<Entry> postings_;
  /// A full bucket's middle posting is likely to be of a common column. Its `place` is where that column's
  /// values start here, one for every lane.
  std::vector<T> common_;
  /// The column of each posting or, for a precomputed kernel, of each lane.
  std::vector<int> columns_;
};

}  // namespace widemargin
