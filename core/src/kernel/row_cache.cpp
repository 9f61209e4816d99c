#include "kernel/row_cache.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/row_batches.h"
#include "support/numbers.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::tile;
using simd::tile_vectors;

template <class T>
class TypedRowCache final : public RowCache {
 public:
  TypedRowCache(const Space& space, std::span<Block* const> blocks, CacheRoom& room, Budget& budget)
      : space_(&space),
        room_(&room),
        budget_(&budget),
        side_count_(count(blocks)),
        is_expensive_(!space.is_wide() && space.cost() >= room.tuning.expensive_work) {
    for (int b = 0; b < side_count_; ++b) {
      Side& side = sides_[b];
      side.packed = &blocks[b]->packed<T>(room);
      std::erase(room.idle, &side.packed->own);
      side.points = blocks[b]->points();
      side.first = count(points_);
      if (side_count_ == 2)
        side.other =
            std::make_unique<Segments<T>>(count(blocks[1 - b]->points()), side.packed->own.width(), room);
      points_.insert(points_.end(), blocks[b]->points().begin(), blocks[b]->points().end());
    }
  }

  TypedRowCache(const TypedRowCache&) = delete;
  ~TypedRowCache() override {
    for (int side = 0; side < side_count_; ++side) room_->idle.push_back(&sides_[side].packed->own);
  }

  void select(std::span<const int> points) override {
    selected_.resize(points.size());
    runs_.clear();
    for (int k = 0; k < count(points); ++k) {
      const int side = side_of(points[k]);
      if (runs_.empty() || runs_.back().side != side) runs_.push_back({side, 0, true});
      Run& run = runs_.back();
      selected_[k] = points[k] - sides_[side].first;
      run.unbroken = run.unbroken && (run.end == 0 || selected_[k] == selected_[k - 1] + 1);
      run.end = k + 1;
    }
  }

  /// It goes a quarter of the matrix at a time.
  Task prefetch(std::span<const int> points, std::span<const int> likely) override {
    if (!is_expensive_) co_return;
    std::vector<Need> needs(points_.size());
    for (const int point : likely) needs[point] = Need::later;
    for (const int point : points) needs[point] = Need::now;
    for (int quarter = 0; quarter < side_count_ * side_count_; ++quarter) {
      const int side = quarter / side_count_;
      const int home = quarter % side_count_;
      const std::vector<int> missing = make_room(
          segments(home, side), std::span(needs).subspan(sides_[home].first, sides_[home].points.size()));
      const Quarter<T> rows{sides_[home].points, sides_[side].points, segments(home, side),
                            segments(side, home)};
      co_await store_batches(*space_, rows, missing, *room_, *budget_);
    }
  }

  void gather(int point, float* out) override { gather_as(point, out); }
  void gather(int point, double* out) override { gather_as(point, out); }

  Task add(const Expansion& expansion, double* sums) override {
    co_await prefetch(expansion.support, {});
    const auto has_row = [this](int point) { return find(point, 0) && find(point, side_count_ - 1); };
    if (is_expensive_ && budget_->expired() && !std::ranges::all_of(expansion.support, has_row)) co_return;
    for (int first = 0; first < count(expansion.support); first += batch) {
      const int size = std::min(batch, count(expansion.support) - first);
      for (int side = 0; side < side_count_; ++side) {
        add_batch(side, {&expansion.support[first], static_cast<std::size_t>(size)}, &expansion.coef[first],
                  sums + sides_[side].first);
      }
      co_await *budget_;
    }
  }

 private:
  /// Rows are computed, and summed in their own precision, this many at a time.
  static constexpr int batch = 16;

  enum class Need : std::uint8_t { none, later, now };

  struct Side {
    std::span<const int> points;
    Block::Packed<T>* packed = nullptr;
    /// The other block's points against this one's.
    std::unique_ptr<Segments<T>> other;
    int first = 0;
    Buffer<T> scratch;
  };

  struct Run {
    int side;
    int end;
    /// Whether its points follow one another in their block.
    bool unbroken;
  };

  /// Gives the sources that are needed now and have no row.
  std::vector<int> make_room(Segments<T>& rows, std::span<const Need> needs) const {
    std::vector<int> missing;
    for (int source = 0; source < count(needs); ++source) {
      if (needs[source] == Need::now && rows.find(source) == nullptr) missing.push_back(source);
    }
    // The same rows go first each time, so that the others last from one visit to the next.
    for (const Need least : {Need::none, Need::later}) {
      for (int source = 0; source < count(needs) && !rows.has_room(count(missing)); ++source) {
        if (needs[source] != least || rows.find(source) == nullptr) continue;
        room_->record(Path::replaced_row);
        rows.vacate(source);
      }
    }
    return missing;
  }

  [[nodiscard]] int side_of(int point) const {
    return static_cast<int>(side_count_ == 2 && point >= sides_[1].first);
  }

  /// The values of the points of side `home` against those of `side`.
  [[nodiscard]] Segments<T>& segments(int from, int against) const {
    return from == against ? sides_[against].packed->own : *sides_[against].other;
  }

  /// A point's values against one side, or null.
  [[nodiscard, gnu::always_inline]] T* find(int point, int side) const {
    const int home = side_of(point);
    return segments(home, side).find(point - sides_[home].first);
  }

  /// Finds or computes the values of `points` against one side. Those with no room last until the next call.
  void fetch(int side_number, std::span<const int> points, const T** rows) {
    Side& side = sides_[side_number];
    const int width = side.packed->own.width();
    std::array<int, batch> missing;
    std::array<T*, batch> out;
    int missing_count = 0;
    for (int r = 0; r < count(points); ++r) {
      T* row = find(points[r], side_number);
      if (row == nullptr) {
        const int home = side_of(points[r]);
        row = segments(home, side_number).allocate(points[r] - sides_[home].first);
        if (row == nullptr) {
          if (side.scratch.empty()) side.scratch = Buffer<T>(batch * width);
          row = &side.scratch[r * width];
        }
        missing[missing_count] = points_[points[r]];
        out[missing_count++] = row;
      }
      rows[r] = row;
    }
    if (missing_count == 0) return;
    std::optional<Panel<T>>& panel = side.packed->panel;
    if (!panel) panel.emplace(*space_, side.points, Queries::members);
    panel->evaluate(space_->points(), std::span(missing).first(missing_count), out.data());
    budget_->charge(missing_count * panel->cost());
  }

  template <class Out>
  void gather_as(int point, Out* out) {
    std::array<const T*, 2> rows{};
    for (int side = 0; side < side_count_; ++side) fetch(side, {&point, 1}, &rows[side]);
    const int* selected = selected_.data();
    int k = 0;
    for (const Run run : runs_) {
      const T* row = rows[run.side];
      if (run.unbroken) {
        const T* from = row + selected[k];
        for (; std::is_same_v<T, Out> && k + lanes<T> <= run.end; k += lanes<T>, from += lanes<T>)
          std::memcpy(out + k, from, sizeof(simd::Vector<T>));
      }
#pragma GCC unroll 4
      for (; k < run.end; ++k) out[k] = static_cast<Out>(row[selected[k]]);
    }
    budget_->charge(k);
  }

  [[gnu::noinline]] void add_batch(int side, std::span<const int> points, const double* coef, double* sums) {
    std::array<const T*, batch> rows;
    std::array<T, batch> factors;
    fetch(side, points, rows.data());
    std::copy_n(coef, points.size(), factors.begin());
    const int size = count(sides_[side].points);
    for (int first = 0; first < size; first += tile<T>) {
      std::array<simd::Vector<T>, tile_vectors> totals{};
      for (int r = 0; r < count(points); ++r) {
        const T* values = rows[r] + first;
        for (int v = 0; v < tile_vectors; ++v) totals[v] += simd::load(values + (v * lanes<T>)) * factors[r];
      }
      // Padding holds zeros, so the last tile may run over into the next side or the caller's spare room.
      for (int v = 0; v < tile_vectors; ++v) simd::add_to(sums + first + (v * lanes<T>), totals[v]);
    }
    budget_->charge(0.1 * size * count(points));
  }

  const Space* space_;
  CacheRoom* room_;
  Budget* budget_;
  int side_count_;
  bool is_expensive_;
  std::array<Side, 2> sides_;
  std::vector<int> points_;
  std::vector<int> selected_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<RowCache> RowCache::create(const Space& space, std::span<Block* const> blocks, bool precise,
                                           CacheRoom& room, Budget& budget) {
  if (precise) return std::make_unique<TypedRowCache<double>>(space, blocks, room, budget);
  return std::make_unique<TypedRowCache<float>>(space, blocks, room, budget);
}

}  // namespace widemargin
