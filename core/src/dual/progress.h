// How far a problem has come, as a share of its time.
//
// The gap says little until late, so the fraction follows the work done, against an estimate of what is left.
// Each new estimate starts from the fraction that has been reached. Past most of an estimate the fraction
// slows, and so it never stops or falls.
#pragma once

#include <algorithm>
#include <cmath>

#include "dual/goal.h"
#include "support/task.h"

namespace widemargin {

class ProgressEstimate {
 public:
  explicit ProgressEstimate(const Budget& budget) : budget_(&budget), began_at_(budget.total()) {}

  /// The work since this problem began.
  [[nodiscard]] double work() const { return budget_->total() - began_at_; }

  /// About this much work is left.
  void expect(double work) {
    expected_from_ = fraction();
    expected_at_ = this->work();
    expected_ = std::max(work, 1.0);
  }

  /// Takes a survey of the posed problem, which is to reach `target_gap`.
  void observe(const Goal& goal, const Survey& survey, double target_gap) {
    const double gap = survey.gap();
    const double promised = goal.promised(survey.middles());
    violation_ = promised > 0 ? gap * goal.tol / promised : gap;
    if (gap > widest_gap_) {
      widest_gap_ = gap;
      widest_at_ = work();
    }
    if (gap <= target_gap || target_gap <= 0) return;
    // Descent converges linearly, so equal work takes equal factors off the gap.
    const double share = std::log(widest_gap_ / gap) / std::log(widest_gap_ / target_gap);
    if (share >= telling_share)
      expect(std::max(slowing * (work() - widest_at_) * (1 - share) / share, least_left * work()));
  }

  /// The gap, in units of f.
  [[nodiscard]] double violation() const { return violation_; }

  [[nodiscard]] double fraction() const {
    const double used = (work() - expected_at_) / expected_;
    const double rest = 1 - trusted_share;
    const double share = used <= trusted_share ? used : 1 - (rest * rest / (rest + used - trusted_share));
    return expected_from_ + ((1 - expected_from_) * share);
  }

 private:
  /// The fraction keeps pace with the work through this share of an estimate.
  static constexpr double trusted_share = 0.6;
  /// The gap gives an estimate once it has come this share of the way, on a log scale.
  static constexpr double telling_share = 0.15;
  /// Its last digits take this much longer than its first. It can also rise again, so at least this share of
  /// the work so far is taken to be left.
  static constexpr double slowing = 1.5;
  static constexpr double least_left = 0.35;

  const Budget* budget_;
  double began_at_;
  /// The last estimate, with the work and the fraction at that time.
  double expected_ = infinity;
  double expected_at_ = 0;
  double expected_from_ = 0;
  double widest_gap_ = 0;
  double widest_at_ = 0;
  double violation_ = 0;
};

}  // namespace widemargin
