#include "kernel/row_cache.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <tuple>

#include "kernel/dear_rows.h"
#include "support/require.h"

namespace widemargin {

template <class T>
T* Segments<T>::allocate(int source) {
  if (used_ == chunk_rows * count(chunks_)) {
    while (room_->bytes < chunk_bytes() && !room_->idle.empty()) {
      room_->record(Path::evicted_rows);
      room_->idle.back()->evict();
    }
    if (room_->bytes < chunk_bytes()) return nullptr;
    Buffer<T> chunk(chunk_rows * width_, std::nothrow);
    room_->bytes = chunk.empty() ? 0 : room_->bytes - chunk_bytes();
    if (chunk.empty()) return nullptr;
    chunks_.push_back(std::move(chunk));
  }
  rows_[source] = &chunks_.back()[used_++ % chunk_rows * width_];
  return rows_[source];
}

template <class T>
void Segments<T>::evict() {
  room_->bytes += chunk_bytes() * count(chunks_);
  std::erase(room_->idle, this);
  std::ranges::fill(rows_, nullptr);
  chunks_.clear();
  used_ = 0;
}

template class Segments<float>;
template class Segments<double>;

void Block::release() {
  single_.reset();
  double_.reset();
}

template <class T>
Block::Packed<T>& Block::packed(CacheRoom& room) {
  auto& slot = std::get<std::unique_ptr<Packed<T>>&>(std::tie(single_, double_));
  if (!slot) slot = std::make_unique<Packed<T>>(count(points_), room);
  return *slot;
}

namespace {

using simd::lanes;
using simd::tile;
using simd::tile_vectors;

template <class T>
class TypedRowCache final : public RowCache {
 public:
  [[gnu::cold]] TypedRowCache(const Space& space, std::span<Block* const> blocks, CacheRoom& room,
                              Budget& budget)
      : space_(&space),
        room_(&room),
        budget_(&budget),
        side_count_(count(blocks)),
        is_dear_(!space.is_wide() && space.cost() >= room.tuning.dear_work) {
    may_store_all_ = is_dear();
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
    if (!is_dear()) return;
    std::vector<std::uint8_t> stored(points_.size());
    for (int point = 0; point < count(points_); ++point)
      stored[point] = static_cast<std::uint8_t>(is_stored(point));
    foresight_.begin(points, stored);
    foresees_rows_ = foresight_.pays(room_->tuning, threads_of(*budget_));
    selection_.assign(points.begin(), points.end());
    sort_selection();
  }

  Task store_selected() override {
    room_->record(Path::foreseen_rows);
    foresees_rows_ = false;
    const std::vector<int> points = foresight_.take_missing();
    co_await store(points);
    sort_selection();
  }

  Task store_all() override {
    room_->record(Path::whole_matrix);
    may_store_all_ = false;
    const std::vector<int> points = sequence(count(points_));
    co_await store(points);
  }

  void gather(int point, float* out) override {
    require(std::is_same_v<T, float>);
    if constexpr (std::is_same_v<T, float>) gather_as(point, out);
  }
  void gather(int point, double* out) override { gather_as(point, out); }

  Task add(const Expansion& expansion, double* sums) override {
    if (is_dear()) co_await store(expansion.support);
    const auto has_row = [this](int point) { return is_stored(point); };
    if (is_dear() && budget_->expired() && !std::ranges::all_of(expansion.support, has_row)) co_return;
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

  struct Selected {
    int point;
    int place;
  };

  [[nodiscard]] bool is_dear() const { return is_dear_; }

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

  [[nodiscard]] bool is_stored(int point) const {
    return find(point, 0) != nullptr && find(point, side_count_ - 1) != nullptr;
  }

  Panel<T>& panel_of(Side& side) {
    if (!side.packed->panel) side.packed->panel.emplace(*space_, side.points, Queries::members);
    return *side.packed->panel;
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
    Panel<T>& panel = panel_of(side);
    panel.evaluate(space_->points(), std::span(missing).first(missing_count), out.data());
    budget_->charge(missing_count * panel.cost());
  }

  /// Stores what there is room for of the rows of `points`, a quarter of the matrix at a time.
  Task store(std::span<const int> points) {
    for (int quarter = 0; is_dear() && quarter < side_count_ * side_count_; ++quarter) {
      const int side = quarter / side_count_;
      const int home = quarter % side_count_;
      std::vector<int> missing;
      for (const int point : points) {
        if (side_of(point) == home && find(point, side) == nullptr)
          missing.push_back(point - sides_[home].first);
      }
      const DearRows<T> rows{space_,
                             sides_[home].points,
                             sides_[side].points,
                             &segments(home, side),
                             &segments(side, home),
                             &sides_[side].packed->panel};
      co_await rows.store(missing, *room_, *budget_);
    }
  }

  /// Finds the selected points that have no rows yet. If they are few, their rows can wait for `add`, which
  /// computes them in a batch, and only for those that moved.
  void sort_selection() {
    waiting_.clear();
    stored_.clear();
    waiting_panel_.reset();
    for (int k = 0; k < count(selection_); ++k)
      (is_stored(selection_[k]) ? stored_ : waiting_).push_back({selection_[k], k});
    if (count(waiting_) > room_->tuning.most_waiting_share * count(points_)) waiting_.clear();
  }

  template <class Out>
  void gather_waiting(int point, Out* out) {
    room_->record(Path::waiting_row);
    if (!waiting_panel_) {
      std::vector<int> rows;
      rows.reserve(waiting_.size());
      for (const Selected& selected : waiting_) rows.push_back(points_[selected.point]);
      waiting_panel_.emplace(*space_, rows, Queries::members);
      waiting_values_ = Buffer<T>(waiting_panel_->width());
    }
    const std::array rows{waiting_values_.data()};
    waiting_panel_->evaluate(space_->points(), {&points_[point], 1}, rows.data());
    const T* values = rows[0];
    for (const Selected& selected : waiting_) out[selected.place] = static_cast<Out>(*values++);
    const int home = side_of(point);
    for (const Selected& selected : stored_)
      out[selected.place] = static_cast<Out>(find(selected.point, home)[point - sides_[home].first]);
    budget_->charge(waiting_panel_->cost() + (room_->tuning.mirror_work * count(stored_)));
  }

  template <class Out>
  void gather_as(int point, Out* out) {
    if (is_dear() && foresight_.ask(point))
      foresees_rows_ = foresight_.pays(room_->tuning, threads_of(*budget_));
    if (is_dear() && !waiting_.empty() && !is_stored(point)) {
      gather_waiting(point, out);
      return;
    }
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

  void add_batch(int side, std::span<const int> points, const double* coef, double* sums) {
    std::array<const T*, batch> rows;
    std::array<T, batch> factors;
    fetch(side, points, rows.data());
    std::copy_n(coef, points.size(), factors.begin());
    const int size = count(sides_[side].points);
    for (int first = 0; first < size; first += tile<T>) {
      simd::Tile<T> totals{};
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
  bool is_dear_;
  std::array<Side, 2> sides_;
  std::vector<int> points_;
  std::vector<int> selected_;
  std::vector<Run> runs_;

  // Only for a dear kernel.
  Foresight foresight_;
  std::vector<int> selection_;
  std::vector<Selected> stored_;
  std::vector<Selected> waiting_;
  std::optional<Panel<T>> waiting_panel_;
  Buffer<T> waiting_values_;
};

}  // namespace

std::unique_ptr<RowCache> RowCache::create(const Space& space, std::span<Block* const> blocks, bool precise,
                                           CacheRoom& room, Budget& budget) {
  if (precise) return std::make_unique<TypedRowCache<double>>(space, blocks, room, budget);
  return std::make_unique<TypedRowCache<float>>(space, blocks, room, budget);
}

}  // namespace widemargin
