// When a descent ends: at its target, at a limit, or where rounding leaves nothing to gain.
#pragma once

#include <algorithm>
#include <cmath>

#include "dual/goal.h"
#include "dual/race.h"
#include "dual/rounding.h"
#include "support/context.h"

namespace widemargin {

/// Telling when rounds of work have stopped helping.
class Patience {
 public:
  explicit Patience(int rounds) : rounds_(rounds) {}

  /// Counts a round that starts from this state.
  bool runs_out(double gap, double objective) {
    const bool helped = gap < least_gap_ || objective < least_objective_ - (least_gain * std::abs(objective));
    least_gap_ = std::min(least_gap_, gap);
    least_objective_ = std::min(least_objective_, objective);
    idle_ = helped ? 0 : idle_ + 1;
    return idle_ >= rounds_;
  }

 private:
  /// A smaller share of the objective may be only rounding.
  static constexpr double least_gain = 1e-12;

  int rounds_;
  int idle_ = 0;
  double least_gap_ = infinity;
  double least_objective_ = infinity;
};

class Stopping {
 public:
  /// It reads the rounding and the race as they change.
  Stopping(const Context& context, const Rounding& rounding, const Race& race, double max_iterations)
      : context_(&context), rounding_(&rounding), race_(&race), max_iterations_(max_iterations) {}

  /// Starts again from a fresh gradient.
  void restart(const PosedProblem& problem) {
    goal_ = problem.goal;
    objective_ = problem.objective();
    stalled_ = false;
  }

  void count_steps(double steps) { iterations_ += steps; }
  void record_gain(double gain) { objective_ -= gain; }
  /// Ends every descent until the next `restart`.
  void record_stall() { stalled_ = true; }

  [[nodiscard]] double iterations() const { return iterations_; }
  [[nodiscard]] double objective() const { return objective_; }

  /// The gap that a descent should reach. It is no use going below the rounding error.
  [[nodiscard]] double gap_for(const Target& target, const Survey& survey) const {
    return std::max({target.goal.wanted(survey.middles()), rounding_->noise(),
                     iterations_ < target.relax_at ? 0 : target.relaxed_gap});
  }

  [[nodiscard]] double steps_left() const { return max_iterations_ - iterations_; }
  [[nodiscard]] bool may_step(const Target& target) const {
    return iterations_ < target.last_step && steps_left() > 0 && !context_->budget.expired();
  }
  [[nodiscard]] bool overflowed() const { return !std::isfinite(objective_) || rounding_->overflowed(); }

  /// Whether two hulls are closer than the goal allows, or than `factor` times the least ‖w‖² that can be
  /// resolved, after a `gain` that is yet to be recorded.
  [[nodiscard]] bool margin_vanishes(double factor, double gain = 0) const {
    if (goal_.unit != Goal::Unit::margin) return false;
    // f is divided by about ‖w‖², and a sum of kernel values is out by a few roundings.
    constexpr double sum_error = 8 * roundoff<double>;
    const double resolution = sum_error / std::max(goal_.tol, context_->tuning.audit.margin_tol);
    return 2 * std::abs(objective_ - gain) <=
           std::max(goal_.least_norm, factor * resolution * rounding_->size());
  }

  /// Whether going on is of no use, whatever the gap.
  [[nodiscard]] bool is_halted(const Target& target, const Survey& survey) const {
    const double wanted = target.whole_gap.value_or(target.goal.wanted(survey.middles()));
    double most_noise = infinity;
    // The active-set method is no use on a matrix that is mostly rounding.
    if (rounding_->precise() ? has_recourse && wanted > 0 : race_->has_started()) {
      most_noise = wanted;
    } else if (rounding_->precise() && goal_.unit != Goal::Unit::margin) {
      most_noise = context_->tuning.audit.hopeless_tols * std::max(goal_.tol, wanted);
    }
    return stalled_ || rounding_->noise() > most_noise || !may_step(target) || overflowed() ||
           margin_vanishes(1);
  }

  [[nodiscard]] bool has_ended(const Target& target, const Survey& survey) const {
    return survey.gap() <= gap_for(target, survey) || is_halted(target, survey);
  }

  /// Whether something more accurate than double precision can follow.
  bool has_recourse = false;

 private:
  const Context* context_;
  const Rounding* rounding_;
  const Race* race_;
  double max_iterations_;
  /// That of the posed problem.
  Goal goal_;
  double iterations_ = 0;
  double objective_ = 0;
  bool stalled_ = false;
};

}  // namespace widemargin
