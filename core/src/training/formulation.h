// The five formulations, each as a way to pose the one problem and to read its solution.
//
//     C-SVC        β = at                 p = −t         0 ≤ a ≤ Cw     Σβ = 0
//     ν-SVC        β = at                 p = 0          0 ≤ a ≤ w/M    Σa = 1 in each class, M = νW/2
//     hard margin  the same with no upper bound: the nearest points of the two convex hulls
//     ε-SVR        β⁻ ≤ 0 ≤ β⁺ a point    p = ±ε − y     |β| ≤ Cw       Σβ = 0
//     ν-SVR        the same               p = −y         |β| ≤ Cw       Σβ⁺ = −Σβ⁻ = CνW/2
//     one-class    β = a                  p = 0          0 ≤ a ≤ w      Σa = νW
//
// w is a row's weight and W their total. Variables that are negative always come first.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "dual/solution.h"
#include "support/order.h"
#include "training/training_set.h"
#include "widemargin/training.h"

namespace widemargin {

/// The two classes of a pair. Without classes, both are 0.
struct ClassPair {
  int earlier = 0;
  int later = 0;
};

/// Every pair, in the order of their numbers.
inline std::vector<ClassPair> class_pairs(int class_count) {
  std::vector<ClassPair> pairs(class_count < 2 ? 1 : 0);
  for (int earlier = 0; earlier < class_count; ++earlier) {
    for (int later = earlier + 1; later < class_count; ++later) pairs.push_back({earlier, later});
  }
  return pairs;
}

/// Whether both classes have rows.
inline bool is_present(const TrainingSet& set, ClassPair pair) {
  return !set.classes()[pair.earlier].empty() && !set.classes()[pair.later].empty();
}

/// The largest ν that ν-SVC allows for a pair.
inline double largest_nu(const TrainingSet& set, ClassPair pair) {
  const double earlier = set.class_total(pair.earlier);
  const double later = set.class_total(pair.later);
  return 2 * std::min(earlier, later) / (earlier + later);
}

/// Whether the sizes of the classes allow ν.
inline bool allows(const TrainingSpec& spec, const TrainingSet& set, ClassPair pair, Penalty penalty) {
  return spec.formulation != Formulation::nu_svc || penalty.nu <= largest_nu(set, pair) * (1 + 1e-12);
}

class PairFormulation {
 public:
  PairFormulation(const TrainingSpec& spec, const TrainingSet& set, ClassPair pair, Penalty penalty)
      : spec_(&spec),
        set_(&set),
        kind_(spec.formulation),
        penalty_(penalty),
        points_(set.classes()[pair.earlier]),
        total_weight_(set.class_total(pair.earlier)),
        lighter_class_weight_(std::min(total_weight_, set.class_total(pair.later))) {
    if (kind_ != Formulation::one_class) negatives_ = count(points_);
    if (pair.later != pair.earlier) {
      points_.insert(points_.end(), set.classes()[pair.later].begin(), set.classes()[pair.later].end());
      total_weight_ += set.class_total(pair.later);
    }
    if (!is_regression()) return;
    for (const int row : points_) mean_target_ += spec.targets[row] * (set.weights()[row] / total_weight_);
  }

  /// The problem at a feasible point near `scale` × `start`, with no gradient yet.
  [[nodiscard]] PosedProblem pose(const Expansion& start = {}, double scale = 1) const {
    PosedProblem problem = [this] {
      if (is_regression()) return pose_regression();
      if (kind_ == Formulation::one_class) return pose_one_class();
      return is_normalised() ? pose_hulls() : pose_textbook();
    }();
    problem.warm = !start.support.empty();
    if (problem.warm) start_from(start, scale, problem);
    problem.restore_sums();
    return problem;
  }

  /// C-SVC as textbooks give it, even with an infinite C, at β = 0 and with its gradient.
  [[nodiscard]] PosedProblem pose_textbook() const {
    PosedProblem problem = boxes(penalty_.C);
    for (int v = 0; v < problem.size(); ++v) problem.linear[v] = v < negatives_ ? 1 : -1;
    problem.gradient = problem.linear;
    problem.goal.share = is_hard() ? 1 : penalty_.C * lighter_class_weight_ * set_->space().spread();
    return problem;
  }

  /// The machine that a solved problem stands for.
  [[nodiscard]] Machine read(const Solution& solution) const {
    const auto [first, second] = solution.biases;
    const double norm_squared = solution.norm_squared;
    // Dividing by the margin puts f = ±1 on it. Before the optimum there may be none yet.
    double margin = 1;
    if (is_normalised())
      margin = second > first ? (second - first) / 2 : std::max(std::abs(norm_squared) / 2, least_margin);

    Machine machine{in_row_order(solution.terms, 1 / margin)};
    machine.needs_double = solution.needs_double;
    machine.penalty = penalty_;
    machine.violation = solution.survey.gap() / margin;
    machine.norm_squared = norm_squared / square(margin);
    machine.intercept =
        mean_target_ -
        ((is_normalised() || kind_ == Formulation::nu_svr ? (first + second) / 2 : first) / margin);
    double mass = 0;
    for (const double coef : machine.coef) mass += std::abs(coef);
    machine.dual_objective = (is_normalised() ? mass : -solution.linear_term) - (machine.norm_squared / 2);
    if (kind_ == Formulation::nu_svc) machine.penalty.C = 2 / (penalty_.nu * total_weight_ * margin);
    if (kind_ == Formulation::nu_svr) {
      machine.penalty.epsilon = std::max((first - second) / 2, 0.0);
      machine.dual_objective -= (first - second) * penalty_.C * penalty_.nu * total_weight_ / 2;
    }
    const double gap = solution.duality_gap / square(margin);
    machine.primal_objective = is_hard() ? machine.norm_squared / 2 : machine.dual_objective + gap;
    if (kind_ == Formulation::one_class) {
      // Rows on the boundary count as inside, so it moves out to the last of them and past any rounding.
      const bool settled = solution.verdict == Verdict::optimal;
      machine.intercept =
          solution.rounding - (settled ? std::min(first, solution.survey.groups[0].lowest_rising) : first);
    }
    machine.norm_squared = std::max(machine.norm_squared, 0.0);
    return machine;
  }

 private:
  /// The tolerance never shrinks by more than this.
  static constexpr double least_share = 1e-6;
  /// On unscaled columns, a double cannot hold the terms of a linear one-class f to `tol`.
  static constexpr double linear_one_class_resolution = 1e-13;
  /// What a hull problem that was stopped with no margin at all is divided by.
  static constexpr double least_margin = 1e-9;

  [[nodiscard]] bool is_regression() const {
    return kind_ == Formulation::svr || kind_ == Formulation::nu_svr;
  }
  [[nodiscard]] bool is_hard() const { return kind_ == Formulation::svc && penalty_.C == infinity; }
  [[nodiscard]] bool is_normalised() const { return kind_ == Formulation::nu_svc || is_hard(); }

  /// Variables bounded by `bound` × their weight, negative up to `negatives_` and positive from there.
  [[nodiscard]] PosedProblem boxes(double bound) const {
    const int size = count(points_) * (is_regression() ? 2 : 1);
    PosedProblem problem;
    problem.points = points_;
    problem.lower = problem.upper = problem.beta = problem.gradient = problem.linear =
        std::vector<double>(size);
    problem.split = size;
    problem.goal = {.tol = spec_->tol, .least_share = least_share};
    for (int v = 0; v < negatives_; ++v) problem.lower[v] = -bound * set_->weights()[problem.point(v)];
    for (int v = negatives_; v < size; ++v) problem.upper[v] = bound * set_->weights()[problem.point(v)];
    return problem;
  }

  [[nodiscard]] PosedProblem pose_hulls() const {
    PosedProblem problem = boxes(is_hard() ? infinity : 2 / (penalty_.nu * total_weight_));
    problem.split = negatives_;
    problem.sums = {-1, 1};
    problem.goal.unit = Goal::Unit::margin;
    // A hard margin was asked for, however thin.
    if (!is_hard())
      problem.goal.least_norm = square(spec_->tuning.thin_margin.least_distance) * set_->space().spread();
    return problem;
  }

  [[nodiscard]] PosedProblem pose_regression() const {
    PosedProblem problem = boxes(penalty_.C);
    const double epsilon = kind_ == Formulation::svr ? penalty_.epsilon : 0;
    double variance = 0;
    for (int v = 0; v < negatives_; ++v) {
      const double y = spec_->targets[points_[v]] - mean_target_;
      problem.linear[v] = -epsilon - y;
      problem.linear[negatives_ + v] = epsilon - y;
      variance += y * y * (set_->weights()[points_[v]] / total_weight_);
    }
    problem.goal.share = std::sqrt(variance);
    problem.goal.least_share = 0;
    if (kind_ == Formulation::nu_svr) {
      const double half = penalty_.C * penalty_.nu * total_weight_ / 2;
      problem.split = negatives_;
      problem.sums = {-half, half};
    }
    return problem;
  }

  [[nodiscard]] PosedProblem pose_one_class() const {
    PosedProblem problem = boxes(1);
    const Space& space = set_->space();
    problem.sums[0] = penalty_.nu * total_weight_;
    problem.goal.unit = Goal::Unit::bias;
    if (space.kernel() == KernelName::linear) problem.goal.bias_resolution = linear_one_class_resolution;
    problem.goal.share =
        space.spread() / std::max(space.spread(), space.mean_diagonal() + std::numeric_limits<double>::min());
    problem.goal.least_share = least_share * std::min(1.0, problem.sums[0] * space.spread());
    return problem;
  }

  void start_from(const Expansion& start, double scale, PosedProblem& problem) const {
    std::vector<double> by_row(set_->weights().size());
    for (int s = 0; s < count(start.support); ++s) by_row[start.support[s]] += start.coef[s];
    for (int group = 0; group < problem.group_count(); ++group) {
      double sum = 0;
      for (int v = problem.begin(group); v < problem.end(group); ++v) {
        const double coef = by_row[problem.point(v)];
        problem.beta[v] = v < negatives_ ? std::min(coef, 0.0) : std::max(coef, 0.0);
        sum += problem.beta[v];
      }
      const double factor = problem.sums[group] != 0 && sum != 0 ? problem.sums[group] / sum : scale;
      for (int v = problem.begin(group); v < problem.end(group); ++v) {
        const double beta = problem.beta[v] * factor;
        problem.beta[v] = 0;
        problem.shift(v, beta);
      }
    }
  }

  const TrainingSpec* spec_;
  const TrainingSet* set_;
  Formulation kind_;
  Penalty penalty_;
  std::vector<int> points_;
  int negatives_ = 0;
  double total_weight_;
  double lighter_class_weight_;
  /// Regression measures y from here, to keep rounding small.
  double mean_target_ = 0;
};

}  // namespace widemargin
