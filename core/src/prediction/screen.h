// A label needs only the signs of f, and most rows lie far from the boundary. So rows first get rough values,
// with a bound on their error, and only those whose vote is in doubt are evaluated in full.
//
// Moving z by δ moves k(x, z) by at most s(x) s(z) |u·δ| / ‖z′‖, where u is the direction of x′ and
//
//     RBF    s² = 2γ‖x′‖²              polynomial    s² = d γ‖x′‖² k(x, x)^(1 − 1/d).
//
// Each support vector is rounded on its own, so their errors add in squares. The row's rounding is common to
// all terms, and moves f along its gradient, which ‖w‖ bounds; and ‖w‖² ≤ 2Σ|β| since the dual objective is
// not negative. An RBF kernel keeps the norm that the row had before, which scales f − b a little.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "kernel/evaluator.h"
#include "support/dense.h"
#include "support/vector_math.h"

namespace widemargin {

class Screen {
 public:
  /// For a machine for each pair of classes. The space and the machines must outlive it.
  Screen(const Space& space, std::span<const Expansion> machines, int classes, bool needs_double)
      : space_(&space), machines_(machines), errors_(machines.size()), sure_(classes), possible_(classes) {
    const Kernel& kernel = space.frame().kernel();
    const bool is_poly = kernel.name == KernelName::poly && kernel.coef0 >= 0 && kernel.degree > 0;
    const Points& points = space.points();
    if ((!is_poly && kernel.name != KernelName::rbf) || points.matrix.rows == 0) return;
    std::vector<Errors> own(points.matrix.rows);
    for (int point = 0; point < count(own); ++point) own[point] = errors_of(points, point);
    for (int m = 0; m < count(machines); ++m) {
      const Expansion& machine = machines[m];
      double rounding = 0;
      double squares = 0;
      for (int s = 0; s < count(machine.support); ++s) {
        const double size = std::abs(machine.coef[s]);
        rounding += size * own[machine.support[s]].rounding;
        squares +=
            square(size * own[machine.support[s]].integers) + (2 * (is_poly ? kernel.degree : 1) * size);
      }
      errors_[m] = {single_error * rounding, integer_error * std::sqrt(squares),
                    is_poly ? 0 : integer_error * (1 + std::abs(machine.intercept))};
    }
    const bool in_integers = space.uses_tile_products() && suits_integers(points, sequence(count(own)), {}) &&
                             typical_bound() <= widest_bound;
    for (Errors& errors : errors_) errors = in_integers ? errors : Errors{errors.rounding};
    if (in_integers || (needs_double && typical_bound() <= widest_bound))
      evaluator_ = Evaluator::create(space, machines, false, in_integers ? Queries::rough : Queries::any);
  }

  /// Whether it has values that are quicker than the model's own, and near enough to settle most rows.
  [[nodiscard]] bool pays() const { return evaluator_ != nullptr; }

  /// Gives all of `points` rough values, as `evaluate` lays them out, and returns those that are in doubt.
  std::vector<int> evaluate(const Points& points, std::vector<double>& values) {
    std::vector<int> rows = sequence(points.matrix.rows);
    widemargin::evaluate(*evaluator_, machines_, points, rows, values);
    std::erase_if(rows, [&](int row) {
      const auto own = std::span(values).subspan(row * machines_.size(), machines_.size());
      return is_finite_sum(own) && has_sure_winner(own.data(), errors_of(points, row));
    });
    return rows;
  }

 private:
  /// Hoeffding's bound at six times half a step. It fails with a chance of 3 in 10⁸ if every kernel value is
  /// as large as it can be, and far more seldom as they are.
  static constexpr double integer_error = 6 * 0.5 / rounded_length;
  /// Both evaluations may round every term the same way, as they do on repeated rows.
  static constexpr double single_error = 4 * roundoff<float>;
  /// The margin is at |f| = 1, so a wider bound than this would leave many rows in doubt.
  static constexpr double widest_bound = 0.2;

  /// A machine's bound on |rough f − f| is the sum of each of these times the row's own.
  struct Errors {
    double rounding = 0;
    double integers = 0;
    double level = 0;
  };

  [[nodiscard]] Errors errors_of(const Points& points, int point) const {
    const Frame& frame = space_->frame();
    const Kernel& kernel = frame.kernel();
    double squared = kernel.gamma * points.norms[point];
    if (kernel.name == KernelName::rbf) {
      squared *= 2;
    } else {
      squared *= kernel.degree * simd::power(squared + (2 * points.offsets[point]), kernel.degree - 1, 1.0);
    }
    return {std::sqrt(space_->magnitude(points, point, false)), std::sqrt(std::abs(squared)),
            std::abs(squared)};
  }

  [[gnu::always_inline]] static double bound(const Errors& machine, const Errors& row) {
    return (machine.rounding * row.rounding) + (machine.integers * row.integers) +
           (machine.level * row.level);
  }

  [[nodiscard]] double typical_bound() const {
    double mean = 0;
    for (int m = 0; m < count(machines_); ++m) {
      const std::vector<int>& support = machines_[m].support;
      // A few of its own support vectors stand for the rows that a machine decides.
      constexpr int probes = 8;
      for (int k = 0; k < probes && !support.empty(); ++k) {
        const Errors row = errors_of(space_->points(), support[support.size() * k / probes]);
        mean += bound(errors_[m], row) / (probes * count(machines_));
      }
    }
    return mean;
  }

  bool has_sure_winner(const double* values, const Errors& row) {
    const int classes = count(sure_);
    const Errors* errors = errors_.data();
    std::ranges::fill(sure_, 0);
    std::ranges::fill(possible_, classes - 1);
    for (int earlier = 0; earlier < classes; ++earlier) {
      for (int later = earlier + 1; later < classes; ++later, ++values, ++errors) {
        if (!(std::abs(*values) > bound(*errors, row))) continue;
        ++sure_[*values > 0 ? later : earlier];
        --possible_[*values > 0 ? earlier : later];
      }
    }
    const int most = std::ranges::max(sure_);
    return std::ranges::count_if(possible_, [most](int votes) { return votes >= most; }) == 1;
  }

  const Space* space_;
  std::span<const Expansion> machines_;
  std::vector<Errors> errors_;
  std::unique_ptr<Evaluator> evaluator_;
  /// For each class: the votes that it is sure of, and those that it may get.
  std::vector<int> sure_;
  std::vector<int> possible_;
};

}  // namespace widemargin
