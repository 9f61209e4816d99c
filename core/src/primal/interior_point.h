// Mehrotra's predictor-corrector method (Ferris and Munson, 2002), for one-sided losses without a square.
//
// With z = f − t, a β's distances a and b from its bounds, and their multipliers s and r, it follows
//
//     Rx = pull,   z = s − r,   a s = b r = μ   as μ falls to zero.
//
// That takes a few dozen steps whatever the conditioning, and w is never worked out from β, whose sum can
// cancel to nothing. It only comes near the bounds: Newton's method then meets them exactly.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "primal/hessian.h"
#include "support/dense.h"

namespace widemargin::primal {

class InteriorPoint {
 public:
  /// `fixed_pull` is as in an `Objective`. No z of the solution may be much larger than `size`.
  InteriorPoint(const Context& context, Features& features, Losses losses, std::span<const double> fixed_pull,
                double size)
      : context_(&context),
        features_(&features),
        losses_(std::move(losses)),
        fixed_pull_(fixed_pull),
        hessian_(context, features),
        x_(features.width()),
        pull_(x_),
        boxes_(losses_.size()),
        responses_{losses_.examples, losses_.values},
        direction_(x_),
        moves_(losses_.size()) {
    for (int k = 0; k < losses_.size(); ++k) boxes_[k].fill({std::abs(losses_.costs[k]) / 2, size});
  }

  /// Brings β and the measurements up to date.
  Task survey() {
    double mass = 0;
    gap_ = mean_z_ = 0;
    for (int k = 0; k < losses_.size(); ++k) {
      const auto& [below, above] = boxes_[k];
      // From the bound at zero, so that a tiny β keeps its digits.
      losses_.multipliers[k] = losses_.costs[k] < 0 ? -above.distance : below.distance;
      gap_ += (below.distance * below.multiplier) + (above.distance * above.multiplier);
      mass += std::abs(losses_.multipliers[k]);
    }
    // z may have started 10²⁰ times as large, so it is not carried over.
    co_await features_->run(
        {losses_.examples, x_, losses_.values.data(), {}, losses_.multipliers.data(), pull_},
        context_->budget);
    add_scaled(pull_, 1, fixed_pull_);
    for (int k = 0; k < losses_.size(); ++k)
      mean_z_ += std::abs(losses_.multipliers[k] * (losses_.values[k] - losses_.targets[k])) / mass;
    mean_gap_ = gap_ / mass;
  }

  /// It follows a `survey`.
  Task step() {
    for (int k = 0; k < losses_.size(); ++k) {
      auto& [below, above] = boxes_[k];
      below.target = above.target = 0;
      responses_.curvatures[k] =
          1 / ((below.multiplier / below.distance) + (above.multiplier / above.distance));
    }
    co_await hessian_.factor(responses_, 0);

    // The predictor aims at μ = 0. How far it gets sets the corrector's aim, and its second-order term.
    co_await find_direction();
    const double left = 1 - std::min(1.0, longest_step());
    const double mu = left * left * left * gap_ / (2 * losses_.size());
    for (int k = 0; k < losses_.size(); ++k) {
      auto& [below, above] = boxes_[k];
      below.target = mu - (moves_[k] * below.change(moves_[k]) * square(1 - left));
      above.target = mu + (moves_[k] * above.change(-moves_[k]) * square(1 - left));
    }
    co_await find_direction();

    const double length = std::min(1.0, step_share * longest_step());
    for (int k = 0; k < losses_.size(); ++k) {
      double move = moves_[k];
      for (Barrier& side : boxes_[k]) {
        side.multiplier += length * side.change(move);
        side.distance += length * move;
        move = -move;
      }
    }
    add_scaled(x_, length, direction_);
  }

  [[nodiscard]] const std::vector<double>& x() const { return x_; }
  [[nodiscard]] std::span<const double> multipliers() const {
    return std::span(losses_.multipliers).first(losses_.size());
  }
  /// Σβφ, and the fixed pull.
  [[nodiscard]] const std::vector<double>& pull() const { return pull_; }
  /// The duality gap, and Σ|βz|, each over Σ|β|.
  [[nodiscard]] double mean_gap() const { return mean_gap_; }
  [[nodiscard]] double mean_z() const { return mean_z_; }

 private:
  /// A step goes this share of the way to the nearest bound.
  static constexpr double step_share = 0.995;
  /// The work on one β in one loop here. It is mostly division.
  static constexpr double division_work = 15;

  /// One side of a β's box.
  struct Barrier {
    double distance = 0;
    double multiplier = 0;
    /// What distance × multiplier should be after a whole step.
    double target = 0;

    /// The multiplier's change, if the distance changes by `move`.
    [[nodiscard]] double change(double move) const {
      return ((target - (multiplier * move)) / distance) - multiplier;
    }
  };

  /// Δx, with each Δz and Δβ, towards the barriers' targets.
  Task find_direction() {
    const std::vector<double>& responses = responses_.curvatures;
    for (int k = 0; k < losses_.size(); ++k) {
      const auto& [below, above] = boxes_[k];
      moves_[k] = responses[k] * ((below.target / below.distance) - (above.target / above.distance) -
                                  (losses_.values[k] - losses_.targets[k]));
    }
    co_await features_->run({.examples = losses_.examples, .coef = moves_.data(), .sum = direction_},
                            context_->budget);
    std::vector<double> residual = features_->penalise(x_);
    add_scaled(residual, -1, pull_);
    add_scaled(direction_, -1, residual);
    hessian_.solve(direction_);
    co_await features_->run({losses_.examples, direction_, losses_.slopes.data()}, context_->budget);
    for (int k = 0; k < losses_.size(); ++k) moves_[k] -= responses[k] * losses_.slopes[k];
    context_->budget.charge(division_work * losses_.size());
  }

  /// The step at which a distance or a multiplier would reach zero.
  [[nodiscard]] double longest_step() const {
    double fastest = 0;
    for (int k = 0; k < losses_.size(); ++k) {
      double move = moves_[k];
      for (const Barrier& side : boxes_[k]) {
        fastest = std::max({fastest, -move / side.distance, -side.change(move) / side.multiplier});
        move = -move;
      }
    }
    return 1 / fastest;
  }

  const Context* context_;
  Features* features_;
  Losses losses_;
  std::span<const double> fixed_pull_;
  Hessian hessian_;
  std::vector<double> x_;
  std::vector<double> pull_;
  /// Each β's lower and upper barrier, and −∂β/∂z.
  std::vector<std::array<Barrier, 2>> boxes_;
  Curved responses_;
  std::vector<double> direction_;
  std::vector<double> moves_;
  double gap_ = 0;
  double mean_gap_ = 0;
  double mean_z_ = 0;
};

}  // namespace widemargin::primal
