// The kernel matrix of a working set, read from the cache a row at a time when first needed.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel/row_cache.h"
#include "support/buffer.h"
#include "support/simd.h"

namespace widemargin {

template <class T>
class SetRows {
 public:
  /// `places` are the set's points, as the cache numbers them. The cache serves one set at a time.
  SetRows(RowCache& cache, std::vector<int> places)
      : cache_(&cache),
        places_(std::move(places)),
        width_(round_up(count(places_), 2 * simd::lanes<T>)),
        chunk_rows_(std::min(count(places_), 1 + (chunk_values / std::max(width_, 1)))),
        rows_(places_.size()) {
    cache.select(places_);
  }

  /// Rows are padded with zeros to this length, an even number of vectors.
  [[nodiscard]] int width() const { return width_; }

  const T* operator[](int v) {
    if (rows_[v] == nullptr) read(v);
    return rows_[v];
  }

 private:
  [[gnu::noinline]] void read(int v) {
    if (used_ % chunk_rows_ == 0) chunks_.emplace_back(chunk_rows_ * width_);
    rows_[v] = &chunks_.back()[used_++ % chunk_rows_ * width_];
    std::fill_n(rows_[v] + width_ - (2 * simd::lanes<T>), 2 * simd::lanes<T>, T{0});
    cache_->gather(places_[v], rows_[v]);
  }

  /// Room is taken as rows are read, since many never are and one large block may not be there to take.
  static constexpr int chunk_values = 1 << 16;

  RowCache* cache_;
  std::vector<int> places_;
  int width_;
  int chunk_rows_;
  int used_ = 0;
  std::vector<Buffer<T>> chunks_;
  std::vector<T*> rows_;
};

}  // namespace widemargin
