// Storing the rows of an expensive kernel. They are computed in batches, so that the points come from memory
// once for many rows, and since K is symmetric, a value that is in another point's row is copied from there.
#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "kernel/row_cache.h"
#include "kernel/shared_pass.h"

namespace widemargin {

/// Values are copied this many columns at a time: a cache line of each row that they go to.
inline constexpr int copied_columns = 16;

/// rows[r][columns[c]] = value(c, r).
template <class T>
void copy_transposed(std::span<T* const> rows, std::span<const int> columns, auto value) {
  for (int first = 0; first < count(columns); first += copied_columns) {
    const int last = std::min(count(columns), first + copied_columns);
    for (int r = 0; r < count(rows); ++r) {
      T* row = rows[r];
      for (int c = first; c < last; ++c) row[columns[c]] = value(c, r);
    }
  }
}

/// One quarter of a pair's kernel matrix, or all of a single block's.
template <class T>
struct Quarter {
  std::span<const int> sources;
  std::span<const int> columns;
  Segments<T>& rows;
  /// The columns against the sources.
  const Segments<T>& mirror;
};

/// Stores as many rows as there is room and time for, unless they are too few for a batch to pay. `missing`
/// holds places in the sources.
template <class T>
Task store_batches(const Space& space, Quarter<T> quarter, std::span<const int> missing,
                   const CacheRoom& room, Budget& budget) {
  const auto& [sources, columns, rows, mirror] = quarter;
  const Tuning::Batches& tuning = room.tuning;
  while (!missing.empty() && !budget.expired()) {
    std::vector<int> unknown;
    std::vector<int> known;
    std::vector<const T*> mirrored;
    for (int c = 0; c < count(columns); ++c) {
      const T* row = mirror.find(c);
      (row == nullptr ? unknown : known).push_back(c);
      if (row != nullptr) mirrored.push_back(row);
    }
    // The batch is packed, and the unknown columns pass by it. A lone row passes by a panel of all columns.
    const int batches = (count(missing) + tuning.largest - 1) / tuning.largest;
    const int size = std::min(count(missing), round_up(count(missing) / batches, simd::tile<T>));
    const int threads = 1 + (budget.sharing() != nullptr ? budget.sharing()->helpers() : 0);
    const double values = (round_up(size, simd::tile<T>) + tuning.loading_values) * count(unknown) / threads;
    if (values >= (space.points().matrix.indptr.empty() ? tuning.dense_gain : 1) * size * count(columns))
      co_return;

    Pass pass{.kind = PassKind::values, .precise = std::is_same_v<T, double>, .piece_rows = copied_columns};
    std::vector<T*> out;
    for (const int source : missing.first(size)) {
      T* row = rows.allocate(source);
      if (row == nullptr) break;
      std::fill(row + count(columns), row + rows.width(), T{0});
      out.push_back(row);
      pass.terms.support.push_back(sources[source]);
    }
    if (out.empty()) co_return;

    room.record(Path::row_batch);
    for (const int c : unknown) pass.rows.push_back(columns[c]);
    // The known columns are copied a share with each piece, so that helpers do not wait for that.
    int arrived = 0;
    int copied = 0;
    const auto mirror_up_to = [&](int end) {
      copy_transposed<T>(out, std::span(known).subspan(copied, end - copied),
                         [from = mirrored.data() + copied, places = missing.data()](int c, int r) {
                           return from[c][places[r]];
                         });
      copied = end;
    };
    const auto receive = [&, width = round_up(count(out), simd::tile<T>)](int first, int length,
                                                                          const void* results) {
      copy_transposed<T>(out, std::span(unknown).subspan(first, length),
                         [=](int c, int r) { return static_cast<const T*>(results)[(c * width) + r]; });
      arrived += length;
      mirror_up_to(static_cast<int>(static_cast<double>(arrived) * count(known) / count(unknown)));
    };
    co_await run_pass(space, pass, receive, false, budget);
    mirror_up_to(count(known));
    budget.charge(2.0 * count(out) * count(columns));
    missing = missing.subspan(out.size());
  }
}

}  // namespace widemargin
