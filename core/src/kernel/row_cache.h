// Rows of a problem's kernel matrix, computed when first needed and kept while there is room.
#pragma once

#include <memory>
#include <new>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "kernel/panel.h"
#include "support/task.h"
#include "widemargin/paths.h"
#include "widemargin/tuning.h"

namespace widemargin {

class Evictable {
 public:
  /// Forgets all rows, and gives their room back.
  virtual void evict() = 0;

 protected:
  ~Evictable() = default;
};

/// What every cache of a fit shares.
struct CacheRoom {
  /// The bytes that cached rows may still take.
  double bytes = 0;
  Tuning::Batches tuning;
  PathCounts* paths = nullptr;
  /// Rows that only a later problem needs. They give way to those of the problem in hand, the last first.
  std::vector<Evictable*> idle;

  void record(Path path) const {
    if (paths != nullptr) paths->record(path);
  }
};

/// Kernel values of a list of source points against one panel.
template <class T>
class Segments final : public Evictable {
 public:
  Segments(int sources, int width, CacheRoom& room) : rows_(sources), width_(width), room_(&room) {}
  Segments(const Segments&) = delete;
  ~Segments() { evict(); }

  void evict() override {
    room_->bytes += chunk_bytes() * count(chunks_);
    std::erase(room_->idle, this);
    std::ranges::fill(rows_, nullptr);
    chunks_.clear();
    vacant_.clear();
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] T* find(int source) const { return rows_[source]; }

  /// Whether there is space for this many more sources, once it has taken what room it can.
  bool has_room(int sources) {
    while (count(vacant_) < sources) {
      while (room_->bytes < chunk_bytes() && !room_->idle.empty()) {
        room_->record(Path::evicted_rows);
        room_->idle.back()->evict();
      }
      if (room_->bytes < chunk_bytes()) return false;
      Buffer<T> chunk(chunk_rows * width_, std::nothrow);
      room_->bytes = chunk.empty() ? 0 : room_->bytes - chunk_bytes();
      if (chunk.empty()) return false;
      for (int r = chunk_rows - 1; r >= 0; --r) vacant_.push_back(&chunk[r * width_]);
      chunks_.push_back(std::move(chunk));
    }
    return true;
  }

  /// Space for a source's values, or null when there is no room.
  T* allocate(int source) {
    if (!has_room(1)) return nullptr;
    rows_[source] = vacant_.back();
    vacant_.pop_back();
    return rows_[source];
  }

  /// Forgets a source's values, and keeps their space for another's.
  void vacate(int source) { vacant_.push_back(std::exchange(rows_[source], nullptr)); }

 private:
  static constexpr int chunk_rows = 16;

  [[nodiscard]] double chunk_bytes() const { return static_cast<double>(width_) * chunk_rows * sizeof(T); }

  std::vector<T*> rows_;
  std::vector<Buffer<T>> chunks_;
  std::vector<T*> vacant_;
  int width_;
  CacheRoom* room_;
};

/// Points that stay together from one problem to the next, such as a class through its pairs, so that their
/// panel and their values among themselves are computed once.
class Block {
 public:
  explicit Block(std::vector<int> points) : points_(std::move(points)) {}

  [[nodiscard]] std::span<const int> points() const { return points_; }

  void release() {
    single_.reset();
    double_.reset();
  }

  template <class T>
  struct Packed {
    Packed(int size, CacheRoom& room) : own(size, round_up(size, simd::tile<T>), room) {}

    /// Packed when first needed.
    std::optional<Panel<T>> panel;
    Segments<T> own;
  };

  template <class T>
  Packed<T>& packed(CacheRoom& room) {
    auto& slot = std::get<std::unique_ptr<Packed<T>>&>(std::tie(single_, double_));
    if (!slot) slot = std::make_unique<Packed<T>>(count(points_), room);
    return *slot;
  }

 private:
  std::vector<int> points_;
  std::unique_ptr<Packed<float>> single_;
  std::unique_ptr<Packed<double>> double_;
};

/// The kernel matrix of one or two blocks, whose points are numbered on from one block to the next.
class RowCache {
 public:
  static std::unique_ptr<RowCache> create(const Space& space, std::span<Block* const> blocks, bool precise,
                                          CacheRoom& room, Budget& budget);

  static constexpr int spare = simd::tile<float>;

  virtual ~RowCache() = default;

  /// Makes `gather` read these points. They must be grouped into runs by block to be read quickly.
  virtual void select(std::span<const int> points) = 0;
  /// out[k] = k(point, selected point k).
  virtual void gather(int point, float* out) = 0;
  virtual void gather(int point, double* out) = 0;

  /// Of an expensive kernel, stores the rows of these points in batches. Other rows give way if they must,
  /// and those that are `likely` to be needed again go last.
  virtual Task prefetch(std::span<const int> points, std::span<const int> likely) = 0;

  /// sums[z] += Σ coef k(support, z), for every point z. `sums` has `spare` entries past the last.
  virtual Task add(const Expansion& expansion, double* sums) = 0;
};

}  // namespace widemargin
