#include "kernel/evaluator.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernel/shared_pass.h"
#include "support/build.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::load;
using simd::Vector;

/// Single precision sums this many products in a lane before the sum moves to double precision.
constexpr int run_length = 16;
/// Rows are evaluated this many at a time. An expensive kernel's panel comes from memory for each batch.
constexpr int batch = 8;
constexpr int expensive_batch = 48;
constexpr double expensive_work = 2;
/// One expansion is summed over this many lanes at a time, while their values are in the fastest cache.
constexpr int stretch_lanes = 768;
/// Many classes of wide data would need far more room for their planes than for their support vectors.
constexpr double most_plane_cells = 1 << 23;
/// A panel of this size stays in the processor's cache while the rows stream past it.
constexpr double panel_cells = 1 << 17;
/// Loading a row costs as much as a few dozen values, so a panel's terms come in multiples of this.
constexpr int panel_terms = 384;

/// The linear kernel: Σ coef k = w·x′ + u(x) Σ coef + Σ coef u(support).
class LinearEvaluator final : public Evaluator {
 public:
  LinearEvaluator(const Space& space, std::span<const Expansion> expansions)
      : cost_((4 + space.points().entries_per_row()) * count(expansions)) {
    for (const Expansion& expansion : expansions) {
      if (const std::vector<double>& w = expansion.weights; !w.empty()) {
        planes_.push_back({.w = w, .constant = space.frame().centered() ? 0 : space.frame().at_origin(w)});
        continue;
      }
      Plane& plane = planes_.emplace_back(Plane{space.points().combine(expansion.support, expansion.coef)});
      for (int s = 0; s < count(expansion.support); ++s) {
        plane.total += expansion.coef[s];
        plane.constant += expansion.coef[s] * space.points().offsets[expansion.support[s]];
      }
    }
  }

  void add(const Points& from, std::span<const int> rows, double* sums) override {
    for (const int row : rows) {
      for (const Plane& plane : planes_) {
        *sums++ += from.row(row).dot(plane.w.data()) + (plane.total * from.offsets[row]) + plane.constant;
      }
    }
  }

  [[nodiscard]] double cost() const override { return cost_; }

 private:
  struct Plane {
    std::vector<double> w;
    double total = 0;
    double constant = 0;
  };

  std::vector<Plane> planes_;
  double cost_;
};

/// Packs the support vectors once, however many expansions share them.
template <class T>
class KernelEvaluator final : public Evaluator {
 public:
  KernelEvaluator(const Space& space, std::span<const Expansion> expansions, Queries queries)
      : panel_(space, index_terms(expansions), queries),
        batch_(panel_.is_tiled() && space.cost() >= expensive_work ? expensive_batch : batch),
        stretch_(count(expansions) == 1 && panel_.is_tiled() ? std::min(stretch_lanes, panel_.width())
                                                             : panel_.width()),
        values_(batch_ * stretch_, 0),
        transposed_(count(expansions) == 1 ? 0 : batch * panel_.width()),
        coef_(std::max(term_starts_.back(), panel_.width()), 0) {
    for (int e = 0; e < count(expansions); ++e)
      std::ranges::copy(expansions[e].coef, &coef_[term_starts_[e]]);
  }

  void add(const Points& from, std::span<const int> rows, double* sums) override {
    const std::size_t expansions = term_starts_.size() - 1;
    std::array<T*, expensive_batch> out;
    for (int r = 0; r < batch_; ++r) out[r] = &values_[r * stretch_];
    for (int first = 0; first < count(rows); first += batch_) {
      const int size = std::min(batch_, count(rows) - first);
      panel_.load(from, rows.subspan(first, size));
      if (expansions == 1) {
        add_one_expansion(size, out.data(), sums + first);
        continue;
      }
      panel_.compute(0, panel_.width(), out.data());
      for (int r = 0; r < size; r += batch)
        add_each_expansion(std::min(batch, size - r), &out[r], sums + ((first + r) * expansions));
    }
  }

  [[nodiscard]] double cost() const override { return panel_.cost() + (0.1 * term_starts_.back()); }

 private:
  /// Gives each distinct support vector a lane, and returns the support vectors in lane order.
  std::vector<int> index_terms(std::span<const Expansion> expansions) {
    std::vector<int> points;
    std::vector<int> lane_of;
    for (const Expansion& expansion : expansions) {
      term_starts_.push_back(term_starts_.back() + count(expansion.coef));
      if (count(expansions) == 1) return expansion.support;
      for (const int point : expansion.support) {
        if (point >= count(lane_of)) lane_of.resize(point + 1, -1);
        if (lane_of[point] < 0) {
          lane_of[point] = count(points);
          points.push_back(point);
        }
        term_lanes_.push_back(lane_of[point]);
      }
    }
    return points;
  }

  void add_one_expansion(int rows, T* const* out, double* sums) const {
    std::array<double, expensive_batch> totals;
    std::fill_n(totals.begin(), rows, 0);
    for (int first = 0; first < panel_.width(); first += stretch_) {
      const int width = std::min(stretch_, panel_.width() - first);
      panel_.compute(first, first + width, out);
      for (int r = 0; r < rows; ++r) totals[r] = add_products(totals[r], out[r], &coef_[first], width);
    }
    for (int r = 0; r < rows; ++r) sums[r] += totals[r];
  }

  static double add_products(double total, const T* values, const T* coef, int width) {
    constexpr int chains = simd::tile_vectors / 2;
    static_assert(stretch_lanes % (run_length * chains * lanes<T>) == 0);
    for (int lane = 0; lane < width;) {
      std::array<Vector<T>, chains> sums{};
      for (const int end = std::min(width, lane + (run_length * chains * lanes<T>)); lane < end;
           lane += chains * lanes<T>) {
        for (int v = 0; v < chains; ++v)
          sums[v] += load(values + lane + (v * lanes<T>)) * load(coef + lane + (v * lanes<T>));
      }
      total += simd::sum(std::accumulate(sums.begin() + 1, sums.end(), sums[0]));
    }
    return total;
  }

  /// Each expansion uses few of the lanes, so its vectors run across the batch's rows instead.
  void add_each_expansion(int rows, T* const* out, double* sums) {
    constexpr int vectors = batch / lanes<T>;
    const int expansions = count(term_starts_) - 1;
    T* transposed = transposed_.data();
    for (int r = 0; r < rows; r += lanes<T>) {
      const T* values = out[r];
      const int width = panel_.width();
      for (int lane = 0; lane < width; lane += lanes<T>) {
        simd::transpose(values + lane, width, transposed + (lane * batch) + r, batch);
      }
    }
    const T* coef = coef_.data();
    const int* term_lanes = term_lanes_.data();
    for (int e = 0; e < expansions; ++e) {
      std::array<double, batch> totals{};
      for (int term = term_starts_[e]; term < term_starts_[e + 1];) {
        std::array<Vector<T>, vectors> run{};
        for (const int end = std::min(term_starts_[e + 1], term + (2 * run_length)); term < end; ++term) {
          const T* values = transposed + (term_lanes[term] * batch);
          for (int v = 0; v < vectors; ++v) run[v] += load(values + (v * lanes<T>)) * coef[term];
        }
        for (int v = 0; v < vectors; ++v) simd::add_to(&totals[v * lanes<T>], run[v]);
      }
      for (int r = 0; r < rows; ++r) sums[(r * expansions) + e] += totals[r];
    }
  }

  std::vector<int> term_lanes_;
  std::vector<int> term_starts_{0};
  Panel<T> panel_;
  int batch_;
  /// How many of a row's values are held at once.
  int stretch_;
  Buffer<T> values_;
  Buffer<T> transposed_;
  Buffer<T> coef_;
};

}  // namespace

std::unique_ptr<Evaluator> Evaluator::create(const Space& space, std::span<const Expansion> expansions,
                                             bool precise, Queries queries) {
  const double plane_cells = static_cast<double>(count(expansions) - 1) * space.points().matrix.columns;
  const bool linear = space.kernel() == KernelName::linear;
  // A predictor has its own planes, and comes here only with too many for them.
  if (can_train && linear && plane_cells <= most_plane_cells)
    return std::make_unique<LinearEvaluator>(space, expansions);
  if (linear || precise) return std::make_unique<KernelEvaluator<double>>(space, expansions, queries);
  return std::make_unique<KernelEvaluator<float>>(space, expansions, queries);
}

void evaluate(Evaluator& evaluator, std::span<const Expansion> expansions, const Points& from,
              std::span<const int> rows, std::vector<double>& values) {
  values.resize(rows.size() * expansions.size());
  for (auto value = values.begin(); value != values.end();) {
    for (const Expansion& expansion : expansions) *value++ = expansion.intercept;
  }
  evaluator.add(from, rows, values.data());
}

Task add_expansion(const Space& space, const Expansion& expansion, bool precise, std::span<const int> rows,
                   double* sums, Budget& budget, Queries queries) {
  const double cells_per_point = std::max(32.0, space.points().entries_per_row());
  const int terms = count(expansion.support);
  const int most_terms = space.kernel() == KernelName::linear
                             ? terms
                             : round_up(static_cast<int>(panel_cells / cells_per_point) + 1, panel_terms);
  const auto receive = [sums](int first, int size, const void* results) {
    for (int r = 0; r < size; ++r) sums[first + r] += static_cast<const double*>(results)[r];
  };
  Pass pass{
      .kind = PassKind::sums, .precise = precise, .rows = {rows.begin(), rows.end()}, .queries = queries};
  for (int first = 0; first < terms; first += most_terms) {
    const int last = std::min(terms, first + most_terms);
    pass.terms = {{expansion.support.begin() + first, expansion.support.begin() + last},
                  {expansion.coef.begin() + first, expansion.coef.begin() + last}};
    pass.piece_rows = rows_after_expiry;
    co_await run_pass(space, pass, receive, true, budget);
  }
}

}  // namespace widemargin
