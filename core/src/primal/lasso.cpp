// The penalty ‖x‖₁. Its Newton direction d minimises ‖x + d‖₁ − pull·d + ½ Σ c (φ·d)² over a working set of
// columns (Yuan, Ho and Lin, 2012). Coordinate descent finds the signs. Where it is slow, the heaviest
// columns are solved for together, by an active-set method.
#include <algorithm>
#include <cmath>

#include "kernel/points.h"
#include "primal/newton.h"
#include "support/cholesky.h"
#include "support/dense.h"

namespace widemargin::primal {
namespace {

/// The places of the `wanted` largest positive scores, and of any that tie with them, ascending.
std::vector<int> largest(const std::vector<double>& scores, int wanted) {
  double least = 0;
  if (wanted < count(scores)) {
    std::vector<double> order = scores;
    std::nth_element(order.begin(), order.end() - wanted, order.end());
    least = order[order.size() - wanted];
  }
  std::vector<int> places;
  for (int k = 0; k < count(scores); ++k) {
    if (scores[k] > 0 && scores[k] >= least) places.push_back(k);
  }
  return places;
}

/// A column of the working set. Over the curved rows it is (x′ + shift) √c.
struct Column {
  double start;
  /// The model's −∂/∂w at d = 0.
  double pull;
  double shift;
  /// Kept apart from the start, it can move f, and so β, by less than a rounding of the weight would.
  double change = 0;
  /// Σ c x′, and the column's squared length.
  double sum = 0;
  double curvature = 0;
  std::vector<int> rows;
  std::vector<double> values;

  [[nodiscard]] double weight() const { return start + change; }
  [[nodiscard]] Row stored() const { return {values.data(), rows.data(), count(rows)}; }
};

/// A combination of columns, held as `stored` + `shift` × √c so that shifted columns stay sparse.
struct Image {
  std::vector<double> stored;
  double total_curvature;
  double shift = 0;
  /// `stored` · √c.
  double sum = 0;

  void add(const Column& column, double scale) {
    column.stored().add_to(stored.data(), scale);
    shift += scale * column.shift;
    sum += scale * column.sum;
  }

  /// Adds a step to the column's weight, or else takes that exactly to zero.
  void move(Column& column, double step, bool to_zero) {
    const double change = to_zero ? -column.start : column.change + step;
    if (change != column.change) add(column, change - column.change);
    column.change = change;
  }

  [[nodiscard]] double dot(const Column& column) const {
    return column.stored().dot(stored.data()) + (shift * column.sum) +
           (column.shift * (sum + (shift * total_curvature)));
  }
};

/// Keeps a model that is flat in some direction from being unbounded.
constexpr double ridge = 1e-13;

/// Takes the best step in one column, and returns how far its slope was from balancing the penalty.
double step_along(Column& column, Image& image) {
  const double pull = column.pull - image.dot(column);
  const double free = (column.curvature * column.weight()) + pull;
  const double before = column.change;
  image.move(column, (pull - std::copysign(1, free)) / column.curvature,
             std::abs(free) <= 1 || column.curvature <= 0);
  return std::abs(column.change - before) * column.curvature;
}

/// Minimises over the columns of `block` with their signs fixed. Each that reaches zero stays there.
Task step_together(std::vector<Column>& columns, std::vector<int> block, Image& image, Budget& budget) {
  Cholesky factor;
  std::vector<double> pulls;
  for (int k = 0; k < count(block);) {
    const Column& column = columns[block[k]];
    Image alone{std::vector<double>(image.stored.size()), image.total_curvature};
    alone.add(column, 1);
    std::vector<double> products(k + 1, column.curvature * (1 + ridge));
    for (int other = 0; other < k; ++other) {
      products[other] = alone.dot(columns[block[other]]);
      budget.charge(count(columns[block[other]].rows) + k);
    }
    if (factor.append(std::move(products))) {
      pulls.push_back(column.pull - image.dot(column) - std::copysign(1, column.weight()));
      ++k;
    } else {
      block.erase(block.begin() + k);
    }
    co_await budget;
  }
  for (;;) {
    std::vector<double> steps = pulls;
    factor.solve(steps);
    double length = 1;
    int blocking = -1;
    for (int k = 0; k < count(block); ++k) {
      const double reach = -columns[block[k]].weight() / steps[k];
      const bool is_nearer = reach >= 0 && reach < length;
      if (!is_nearer) continue;
      length = reach;
      blocking = k;
    }
    for (int k = 0; k < count(block); ++k) {
      Column& column = columns[block[k]];
      image.move(column, length * steps[k], k == blocking);
      pulls[k] *= 1 - length;
      budget.charge(count(column.rows) + count(block));
    }
    if (blocking < 0) break;
    factor.remove(blocking);
    block.erase(block.begin() + blocking);
    pulls.erase(pulls.begin() + blocking);
    co_await budget;
  }
}

class Lasso final : public Regulariser {
 public:
  Lasso(const Context& context, const Design& design, std::span<const double> mean_squares)
      : context_(&context), design_(&design), mean_squares_(mean_squares) {}

  [[nodiscard]] bool is_sparse() const override { return true; }

  /// θβ is feasible for θ ≤ 1/‖pull‖∞, and leaves the gap ‖x‖₁ − θ x·pull + θ × the examples' + ℓ(1 − θ) ×
  /// the loss.
  Measurement measure(const Iterate& at) override {
    double norm = 0;
    double largest = 1;
    for (int c = 0; c < count(at.x); ++c) {
      norm += std::abs(at.x[c]);
      largest = std::max(largest, std::abs(at.pull[c]));
    }
    const double shortfall = 1 - (1 / largest);
    return {norm, std::abs(norm + ((at.sums.gap - dot(at.x, at.pull)) / largest) +
                           ((at.losses.shape.squared ? square(shortfall) : shortfall) * at.sums.loss))};
  }

  /// Where a weight is zero, the slope is the one on the side of the steps from 0 to 1.
  [[nodiscard]] Slope slope(const Iterate& at, double step) const override {
    double slope = 0;
    for (int c = 0; c < count(at.x); ++c) {
      const double rate = at.direction[c];
      if (rate == 0) continue;
      const double weight = at.x[c] + (step * rate);
      slope += rate * (std::copysign(1, weight != 0 ? weight : at.x[c] + (rate / 2)) - at.pull[c]);
    }
    return {slope, 0};
  }

  void record_step(double step) override {
    const Tuning::Lasso& tuning = context_->tuning.lasso;
    floor_ = std::min(1.0, floor_ * (step == 1 ? tuning.floor_fall : 1 + ((1 - step) * tuning.floor_rise)));
  }

  Task find_direction(Iterate& at, double& decrement) override {
    const Design& design = *design_;
    const Tuning::Lasso& tuning = context_->tuning.lasso;
    Budget& budget = context_->budget;
    const Curved curved = at.losses.curved(at.losses.shape.squared ? 0 : floor_);
    const std::vector<double>& w = at.x;
    const std::vector<double>& v = at.pull;

    std::vector<double> scores(w.size());
    int nonzeros = 0;
    for (int c = 0; c < count(w); ++c) {
      nonzeros += static_cast<int>(w[c] != 0);
      scores[c] = w[c] != 0 ? infinity : (std::abs(v[c]) - 1) / std::sqrt(mean_squares_[c]);
    }
    const std::vector<int> working = largest(scores, nonzeros + std::max(nonzeros, tuning.least_new_columns));
    std::vector<Column> columns(working.size());
    std::vector<Column*> column_at(w.size());
    for (int k = 0; k < count(working); ++k) {
      const int c = working[k];
      columns[k] = {w[c], v[c], c + 1 == count(w) ? 1 : 0.0};
      if (c < count(design.shift)) columns[k].shift = design.shift[c];
      column_at[c] = &columns[k];
    }

    Image image{std::vector<double>(curved.examples.size()), 0};
    RowReader read(design.stored);
    double sweep_work = 0;
    for (int k = 0; k < count(curved.examples); ++k) {
      const Row row = read(curved.examples[k]);
      const double root = std::sqrt(curved.curvatures[k]);
      image.total_curvature += curved.curvatures[k];
      for (int entry = 0; entry < row.size; ++entry) {
        Column* column = column_at[row.column(entry)];
        if (column == nullptr || row.values[entry] == 0) continue;
        const double value = root * row.values[entry];
        column->rows.push_back(k);
        column->values.push_back(value);
        column->sum += root * value;
        column->curvature += square(value);
        sweep_work += 2;
      }
      budget.charge(4.0 * row.size);
      co_await budget;
    }
    for (Column& column : columns)
      column.curvature += column.shift * ((2 * column.sum) + (column.shift * image.total_curvature));

    double goal = 0;
    double work = 0;
    for (int sweep = 0; sweep < tuning.most_sweeps; ++sweep) {
      context_->paths.record(Path::l1_sweep);
      double violation = 0;
      scores.clear();
      for (Column& column : columns) {
        violation = std::max(violation, step_along(column, image));
        scores.push_back(column.weight() != 0 ? column.curvature : 0);
      }
      budget.charge(sweep_work + (20.0 * count(columns)));
      co_await budget;
      if (sweep == 0) goal = context_->tuning.newton.forcing * violation;
      if (violation <= goal || budget.expired()) break;
      work += sweep_work + (20.0 * count(columns));
      const int size = std::min(count(columns), tuning.most_block_columns);
      if (work + context_->tuning.newton.negligible_work < size * ((sweep_work / 8) + (square(size) / 16)))
        continue;
      context_->paths.record(Path::l1_block_step);
      std::vector<int> block = largest(scores, size);
      block.resize(std::min(count(block), size));
      co_await step_together(columns, std::move(block), image, budget);
      work = 0;
    }
    at.direction.assign(w.size(), 0);
    double promise = 0;
    for (int k = 0; k < count(working); ++k) {
      const int c = working[k];
      at.direction[c] = columns[k].change;
      promise += (at.direction[c] * v[c]) - (std::abs(columns[k].weight()) - std::abs(w[c]));
    }
    // For this penalty it is a bound.
    decrement = std::abs(promise);
  }

 private:
  const Context* context_;
  const Design* design_;
  std::span<const double> mean_squares_;
  /// Under |e| nothing is sure to be curved, so every example gets this share of a curvature. It follows the
  /// length of the steps, as in Levenberg and Marquardt's method.
  double floor_ = 1;
};

}  // namespace

std::unique_ptr<Regulariser> lasso(const Context& context, const Design& design,
                                   std::span<const double> mean_squares) {
  return std::make_unique<Lasso>(context, design, mean_squares);
}

}  // namespace widemargin::primal
