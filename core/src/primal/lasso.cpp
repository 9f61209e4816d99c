// The penalty ‖x‖₁. Its Newton direction d minimises ‖x + d‖₁ − pull·d + ½ Σ c (φ·d)² over a working set of
// columns (Yuan, Ho and Lin, 2012), and reads only those. Coordinate descent finds the signs. Where it is
// slow, the heaviest columns are solved for together, by an active-set method.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/points.h"
#include "primal/newton.h"
#include "support/buffer.h"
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
  int number;
  double start;
  /// The model's −∂/∂w at d = 0.
  double pull;
  double shift;
  /// The curvature that it has beside the rows'.
  double damping = 0;
  /// Kept apart from the start, it can move f, and so β, by less than a rounding of the weight would.
  double change = 0;
  double last_change = 0;
  /// Σ c x′, and the column's squared length with its damping.
  double sum = 0;
  double curvature = 0;
  Row stored{};

  [[nodiscard]] double weight() const { return start + change; }
};

/// A combination of columns, held as `stored` + `shift` × √c so that shifted columns stay sparse.
struct Image {
  std::vector<double> stored;
  double total_curvature = 0;
  double shift = 0;
  /// `stored` · √c.
  double sum = 0;

  void add(const Column& column, double scale) {
    column.stored.add_to(stored.data(), scale);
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
    return column.stored.dot(stored.data()) + (shift * column.sum) +
           (column.shift * (sum + (shift * total_curvature)));
  }

  /// The model's −∂/∂w, if this is the image of d.
  [[nodiscard]] double pull_on(const Column& column) const {
    return column.pull - dot(column) - (column.damping * column.change);
  }
};

/// Keeps a model that is flat in some direction from being unbounded.
constexpr double ridge = 1e-13;
/// The first steps reach far, and a little damping keeps them whole. Less than the least shortens none.
constexpr double first_damping = 1e-3;
constexpr double least_damping = 1e-5;

/// Takes the best step in one column, and returns the part of its pull that the penalty did not balance.
double step_along(Column& column, Image& image) {
  const double pull = image.pull_on(column);
  const double free = (column.curvature * column.weight()) + pull;
  const double before = column.change;
  image.move(column, (pull - std::copysign(1, free)) / column.curvature,
             std::abs(free) <= 1 || column.curvature <= 0);
  return (column.change - before) * column.curvature;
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
      budget.charge(columns[block[other]].stored.size + k);
    }
    if (factor.append(std::move(products))) {
      pulls.push_back(image.pull_on(column) - std::copysign(1, column.weight()));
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
      budget.charge(column.stored.size + count(block));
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
  Lasso(const Context& context, const Design& design, std::span<const double> mean_squares,
        Matrix& transposed)
      : context_(&context), design_(&design), mean_squares_(mean_squares), transposed_(&transposed) {}

  [[nodiscard]] bool is_sparse() const override { return true; }

  /// θβ is feasible for θ ≤ 1/‖pull‖∞, and leaves the gap ‖x‖₁ − θ x·pull + θ × the examples' + ℓ(1 − θ) ×
  /// the loss.
  Measurement measure(const Iterate& at) override {
    double norm = 0;
    for (const double weight : at.x) norm += std::abs(weight);
    const double largest = std::max(1.0, largest_size(at.pull));
    const double shortfall = 1 - (1 / largest);
    return {norm, std::abs(norm + ((at.sums.gap - dot(at.x, at.pull)) / largest) +
                           ((at.losses.shape.squared ? square(shortfall) : shortfall) * at.sums.loss))};
  }

  /// Where a weight is zero, the slope is the one on the side of the steps from 0 to 1.
  [[nodiscard]] Slope slope(double step) const override {
    double slope = 0;
    for (const Column& column : columns_) {
      const double weight = column.start + (step * column.change);
      const double sign = std::copysign(1, weight != 0 ? weight : column.start + (column.change / 2));
      slope += column.change * (sign - column.pull);
    }
    return {slope, 0};
  }

  void record_step(double step) override {
    const double factor = context_->tuning.lasso.damping_factor;
    damping_ =
        step == 1 ? damping_ / factor : std::max(damping_, least_damping) * (1 + ((1 - step) * factor / 2));
    damping_ = std::min(damping_, 1.0);
  }

  void record_idle_step() override { forcing_ = context_->tuning.newton.tight_forcing; }

  Task find_direction(Iterate& at, double& decrement) override {
    Losses& losses = at.losses;
    if (losses.size() < design_->rows() || transposed_->columns < design_->rows())
      co_await design_->transpose(losses.examples, *transposed_, context_->budget);
    choose_columns(at);
    Image image;
    co_await read_columns(losses, image);
    co_await descend(image);

    at.direction.assign(at.x.size(), 0);
    std::ranges::fill(losses.slopes, 0);
    double promise = 0;
    double shift = 0;
    for (const Column& column : columns_) {
      if (column.change == 0) continue;
      at.direction[column.number] = column.change;
      promise += (column.change * column.pull) - (std::abs(column.weight()) - std::abs(column.start));
      shift += column.change * column.shift;
      const Row whole = row_of(*transposed_, column.number);
      whole.add_to(losses.slopes.data(), column.change);
      co_await context_->budget.spend(whole.size);
    }
    for (int k = 0; k < losses.size(); ++k) losses.slopes[k] += shift;
    // For this penalty it is a bound.
    decrement = std::abs(promise);
  }

 private:
  /// Those with a weight, and the worst violators.
  void choose_columns(const Iterate& at) {
    std::vector<int> candidates;
    std::vector<double> scores;
    int nonzeros = 0;
    for (int c = 0; c < count(at.x); ++c) {
      if (at.x[c] == 0 && std::abs(at.pull[c]) <= 1) continue;
      nonzeros += static_cast<int>(at.x[c] != 0);
      candidates.push_back(c);
      scores.push_back(at.x[c] != 0 ? infinity : (std::abs(at.pull[c]) - 1) / std::sqrt(mean_squares_[c]));
    }
    columns_.clear();
    for (const int k :
         largest(scores, nonzeros + std::max(nonzeros, context_->tuning.lasso.least_new_columns))) {
      const int c = candidates[k];
      const double shift = c < count(design_->shift) ? design_->shift[c] : 0;
      columns_.push_back({c, at.x[c], at.pull[c], c + 1 == count(at.x) ? 1 : shift});
    }
  }

  /// Copies the curved rows of each column.
  Task read_columns(const Losses& losses, Image& image) {
    const Curved curved = losses.curved();
    image.stored.resize(losses.size());
    std::vector<double> roots(losses.size());
    for (int k = 0, place = 0; k < count(curved.examples); ++k) {
      while (losses.examples[place] != curved.examples[k]) ++place;
      roots[place] = std::sqrt(curved.curvatures[k]);
      image.total_curvature += curved.curvatures[k];
    }
    const double stiffness = losses.total_cost() * losses.gain();
    std::size_t room = 1;
    for (const Column& column : columns_)
      room += std::min(row_of(*transposed_, column.number).size, count(curved.examples));
    rows_ = Buffer<int>(room);
    values_ = Buffer<double>(room);
    entries_ = 0;
    for (Column& column : columns_) {
      const Row whole = row_of(*transposed_, column.number);
      double* values = &values_[entries_];
      int* rows = &rows_[entries_];
      int size = 0;
      for (int entry = 0; entry < whole.size; ++entry) {
        const double root = roots[whole.indices[entry]];
        rows[size] = whole.indices[entry];
        values[size] = root * whole.values[entry];
        size += static_cast<int>(root != 0);
      }
      entries_ += size;
      column.stored = {values, rows, size};
      column.sum = column.stored.dot(roots.data());
      column.damping = damping_ * stiffness * mean_squares_[column.number];
      column.curvature = dot(values, values, size) + column.damping +
                         (column.shift * ((2 * column.sum) + (column.shift * image.total_curvature)));
      co_await context_->budget.spend(20 + (2 * whole.size));
    }
  }

  /// Sweeps in a random order, with Nesterov's momentum, which restarts whenever a sweep turns back
  /// (O'Donoghue and Candès, 2015).
  Task descend(Image& image) {
    const Tuning::Lasso& tuning = context_->tuning.lasso;
    Budget& budget = context_->budget;
    const double sweep_work = (2.0 * entries_) + (20.0 * count(columns_));
    const int size = std::min(count(columns_), tuning.most_block_columns);
    std::vector<int> order(columns_.size());
    double goal = 0;
    double work = 0;
    for (int sweep = 0, run = 0; sweep < tuning.most_sweeps; ++sweep) {
      context_->paths.record(Path::l1_sweep);
      for (Column& column : columns_) {
        const double step =
            (column.change - std::exchange(column.last_change, column.change)) * run / (run + 3);
        if (step != 0) image.move(column, step, column.weight() * (column.weight() + step) <= 0);
      }
      fill_shuffled(order, sweep);
      // Unlike the slopes, what the model gains does not depend on the columns' scales.
      double gain = 0;
      double agreement = 0;
      for (const int k : order) {
        Column& column = columns_[k];
        const double slope = step_along(column, image);
        if (slope != 0) gain += square(slope) / column.curvature;
        agreement += slope * (column.change - column.last_change);
      }
      run = agreement < 0 ? 0 : run + 1;
      co_await budget.spend(sweep_work);
      if (sweep == 0) goal = square(forcing_) * gain;
      if (gain <= goal || budget.expired()) break;
      work += sweep_work;
      if (work + context_->tuning.newton.negligible_work < size * ((sweep_work / 4) + (square(size) / 8)))
        continue;
      context_->paths.record(Path::l1_block_step);
      std::vector<double> scores(columns_.size());
      for (const int k : order) scores[k] = columns_[k].weight() != 0 ? columns_[k].curvature : 0;
      std::vector<int> block = largest(scores, size);
      block.resize(std::min(count(block), size));
      co_await step_together(columns_, std::move(block), image, budget);
      work = run = 0;
    }
  }

  const Context* context_;
  const Design* design_;
  std::span<const double> mean_squares_;
  Matrix* transposed_;
  /// The working set, and the room for its entries.
  std::vector<Column> columns_;
  Buffer<int> rows_;
  Buffer<double> values_;
  int entries_ = 0;
  double forcing_ = context_->tuning.newton.forcing;
  /// Few rows may be curved, so each column gets this share of the curvature that all rows would give it. It
  /// follows the length of the steps, as in Levenberg and Marquardt's method.
  double damping_ = first_damping;
};

}  // namespace

std::unique_ptr<Regulariser> lasso(const Context& context, const Design& design,
                                   std::span<const double> mean_squares, Matrix& transposed) {
  return std::make_unique<Lasso>(context, design, mean_squares, transposed);
}

}  // namespace widemargin::primal
