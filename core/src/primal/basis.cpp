// Chooses a basis on which the exact machines of a sample can be nearly rebuilt.
//
// It is a pivoted Cholesky factorisation of the candidates' kernel matrix. Each pivot is the vector that
// brings the span nearest to the machines, as in orthogonal matching pursuit. Nearness is that of w. For a
// small basis it also counts the change in f at some probe rows, as the primal objective would.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernel/evaluator.h"
#include "primal/span.h"
#include "support/dense.h"
#include "support/order.h"

namespace widemargin::primal {
namespace {

/// What the span of the chosen vectors leaves unexplained, of each candidate and of each machine.
///
/// The inner product of two functions is that of their w, plus that of their weighted and centred values at
/// the probes, which are the first candidates.
class Pursuit {
 public:
  Pursuit(const Context& context, const Space& space, std::span<const int> candidates, RowCache& cache,
          int machines)
      : context_(&context),
        space_(&space),
        candidates_(candidates),
        cache_(&cache),
        residuals_(machines, std::vector<double>(candidates.size())) {
    for (const int row : candidates) distances_.push_back(space.frame().diagonal(space.points(), row));
    cache.select(sequence(size()));
  }

  void set_values(int candidate, const double* values) {
    for (std::vector<double>& residual : residuals_) residual[candidate] = *values++;
  }

  void add_probe() { probes_.push_back(kernel_values(count(probes_))); }

  /// Once all values and probes are in.
  void weigh_probes() {
    if (probes_.empty()) return;
    const double weight = context_->tuning.basis.probe_weight / (count(probes_) * space_->spread());
    std::vector<double> mean(size());
    for (const std::vector<double>& probe : probes_)
      add_scaled(mean.data(), 1.0 / count(probes_), probe.data(), size());
    for (std::vector<double>& probe : probes_) {
      for (int c = 0; c < size(); ++c) {
        probe[c] = (probe[c] - mean[c]) * std::sqrt(weight);
        distances_[c] += square(probe[c]);
      }
    }
    for (std::vector<double>& residual : residuals_) {
      const std::vector<double> values = residual;
      for (int p = 0; p < count(probes_); ++p)
        add_scaled(residual.data(), values[p] * std::sqrt(weight), probes_[p].data(), size());
    }
  }

  /// The next vector's place among the candidates, or −1 if none stands clear of the span.
  int choose(double least_distance) {
    const std::vector<double>& first = residuals_[0];
    const int pivot = anchor_.empty() ? static_cast<int>(std::ranges::max_element(first) - first.begin())
                                      : best(least_distance);
    if (pivot < 0) return pivot;
    std::vector<double> column = kernel_values(pivot);
    add_projection(probes_, pivot, 1, column);
    anchor_.empty() ? move_origin(pivot, std::move(column)) : eliminate(pivot, std::move(column));
    distances_[pivot] = 0;
    context_->budget.charge(size() * (5 + count(residuals_) + (0.3 * (count(columns_) + count(probes_)))));
    return pivot;
  }

 private:
  [[nodiscard]] int size() const { return count(candidates_); }

  std::vector<double> kernel_values(int candidate) {
    std::vector<double> values(round_up(size(), 4));
    cache_->gather(candidate, values.data());
    return values;
  }

  /// column += sign × Σ v[pivot] v.
  static void add_projection(std::span<const std::vector<double>> vectors, int pivot, double sign,
                             std::span<double> column) {
    std::vector<const double*> rows(vectors.size());
    std::vector<double> factors(vectors.size());
    for (int r = 0; r < count(vectors); ++r) {
      rows[r] = vectors[r].data();
      factors[r] = sign * rows[r][pivot];
    }
    add_rows(rows, factors.data(), column);
  }

  /// A candidate would explain residual² / distance. If nothing is left to explain, the first that stands
  /// clear will do.
  [[nodiscard]] int best(double least_distance) const {
    int best = -1;
    double most = -1;
    const double mean = sum_of(distances_) / size();
    least_distance = std::max(least_distance, context_->tuning.basis.pivot_share * mean);
    for (int c = 0; c < size(); ++c) {
      double unexplained = 0;
      for (const std::vector<double>& residual : residuals_) unexplained += square(residual[c]);
      const double gain = unexplained / distances_[c];
      if (gain > most &&
          distances_[c] > least_pivot(*space_, candidates_[c], candidates_[anchor_place_], least_distance)) {
        most = gain;
        best = c;
      }
    }
    return best;
  }

  /// Coefficients sum to zero, so everything is measured from the first vector.
  void move_origin(int pivot, std::vector<double> column) {
    for (int c = 0; c < size(); ++c) distances_[c] += column[pivot] - (2 * column[c]);
    for (std::vector<double>& residual : residuals_) {
      const double at_pivot = residual[pivot];
      for (double& value : residual) value -= at_pivot;
    }
    anchor_ = std::move(column);
    anchor_place_ = pivot;
  }

  void eliminate(int pivot, std::vector<double> column) {
    const double shift = column[anchor_place_] - anchor_[anchor_place_];
    add_projection(columns_, pivot, -1, column);
    const double scale = 1 / std::sqrt(distances_[pivot]);
    for (int c = 0; c < size(); ++c) {
      column[c] = (column[c] - anchor_[c] - shift) * scale;
      distances_[c] -= square(column[c]);
    }
    for (std::vector<double>& residual : residuals_)
      add_scaled(residual.data(), -residual[pivot] * scale, column.data(), size());
    columns_.push_back(std::move(column));
  }

  const Context* context_;
  const Space* space_;
  std::span<const int> candidates_;
  RowCache* cache_;
  // Each inner vector has an entry for each candidate.
  /// Its inner product with each machine's unexplained part.
  std::vector<std::vector<double>> residuals_;
  std::vector<std::vector<double>> probes_;
  /// The columns of the factor.
  std::vector<std::vector<double>> columns_;
  /// Its squared distance from the span.
  std::vector<double> distances_;
  /// Its inner product with the first vector.
  std::vector<double> anchor_;
  int anchor_place_ = 0;
};

}  // namespace

Task choose_basis(const Context& context, const Space& space, CacheRoom& room, BasisRequest request,
                  std::vector<int>& basis) {
  constexpr int batch = 8;
  const Tuning::Basis& tuning = context.tuning.basis;
  Budget& budget = context.budget;
  const auto evaluator = Evaluator::create(space, request.machines, request.precise, Queries::members);
  const int machines = count(request.machines);
  const int runs = 1 + ((request.size - 1) / tuning.greedy_vectors);
  const auto part = [runs](int total, int run) { return static_cast<int>(1.0 * total * run / runs); };
  for (int run = 0; run < runs; ++run) {
    std::vector<int> candidates;
    if (request.size <= tuning.probed_vectors && !budget.expired())
      candidates = sample_of(request.probes, tuning.probes);
    const int probes = count(candidates);
    const int first = part(count(request.candidates), run);
    const int last = part(count(request.candidates), run + 1);
    const std::span own = std::span(request.candidates).subspan(first, last - first);
    for (const int row : sample_of(own, tuning.greedy_candidates)) candidates.push_back(row);
    context.paths.record(probes > 0 ? Path::probed_basis : Path::plain_basis);

    // Short rows soon leave distances too small for single precision, and double costs them little.
    const bool precise = request.precise || space.cost() < room.tuning.expensive_work;
    Block block(candidates);
    const auto cache = RowCache::create(space, std::array{&block}, precise, room, budget);
    const std::vector<int> probe_places = sequence(probes);
    co_await cache->prefetch(probe_places, {});
    Pursuit pursuit(context, space, candidates, *cache, machines);
    for (int c = 0; c < count(candidates) && !budget.expired(); c += batch) {
      const int size = std::min(batch, count(candidates) - c);
      std::vector<double> values(size * machines);
      evaluator->add(space.points(), std::span(candidates).subspan(c, size), values.data());
      for (int r = 0; r < size; ++r) {
        pursuit.set_values(c + r, &values[r * machines]);
        if (c + r < probes) pursuit.add_probe();
      }
      co_await budget.spend(size * evaluator->cost());
    }
    pursuit.weigh_probes();
    const int wanted = part(request.size, run + 1) - part(request.size, run);
    for (int chosen = 0; chosen < wanted && (chosen < tuning.sketch_vectors || !budget.expired()); ++chosen) {
      const int place = pursuit.choose(request.least_distance);
      if (place < 0) break;
      basis.push_back(candidates[place]);
      co_await budget;
    }
  }
}

/// Each column counts by its own size, since kernel values would lose the small ones.
Task rebase(const Context& context, const Space& space, std::span<const int> candidates,
            std::span<Machine> machines) {
  const Points& points = space.points();
  std::vector<double> squares(points.matrix.columns);
  for (const int point : candidates) {
    const Row row = points.row(point);
    for (int entry = 0; entry < row.size; ++entry) squares[row.column(entry)] += square(row.values[entry]);
  }
  std::vector<std::vector<double>> axes;
  const auto along_axes = [&axes](std::span<const double> x) {
    std::vector<double> products(axes.size());
    for (int j = 0; j < count(axes); ++j) products[j] = dot(axes[j], x);
    return products;
  };
  Cholesky factor;
  std::vector<int> basis;
  for (int k = 1; k < count(candidates) && count(axes) < count(squares); ++k) {
    const std::vector<double> x =
        points.combine(std::array{candidates[k], candidates[0]}, std::array{1.0, -1.0});
    for (int c = 0; double& value : axes.emplace_back(x))
      value /= squares[c++] + std::numeric_limits<double>::min();
    const std::vector<double> column = along_axes(x);
    factor.append(column, std::sqrt(roundoff<double>) * column.back()) ? basis.push_back(candidates[k])
                                                                       : axes.pop_back();
    co_await context.budget.spend(count(x) * (4.0 + count(axes)));
  }
  basis.push_back(candidates[0]);
  for (Machine& machine : machines) {
    Expansion terms{basis, {}, machine.intercept, space.frame().weights(points, machine)};
    terms.coef = along_axes(terms.weights);
    factor.solve(terms.coef);
    terms.coef.push_back(-sum_of(terms.coef));
    static_cast<Expansion&>(machine) = in_row_order(terms);
    machine.norm_squared = dot(terms.weights, terms.weights);
    machine.violation = std::max(0.0, 1 - (machine.dual_objective / machine.primal_objective));
    if (machine.status == Status::optimal) machine.status = Status::approximate;
    co_await context.budget.spend(square(count(basis)));
  }
}

}  // namespace widemargin::primal
