// The choice between the two ways to solve a working set.
//
// SMO's steps are cheap, but zigzag under a large C or a kernel of low rank. The active-set method does not,
// but must first factor a matrix whose rank nobody knows. So zigzagging earns it trial runs, and whichever
// has lately lowered the objective faster goes on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "widemargin/tuning.h"

namespace widemargin {

enum class Method : std::uint8_t { smo, active_set };

class Race {
 public:
  explicit Race(const Tuning::Race& tuning) : tuning_(&tuning), trial_work_(tuning.first_trial_work) {}

  [[nodiscard]] Method leader() const {
    if (!smo_rate_) return Method::smo;
    return tuning_->active_set_bias * active_set_rate_ > *smo_rate_ || credit_ >= trial_work_
               ? Method::active_set
               : Method::smo;
  }

  /// Whether SMO has zigzagged enough for a trial.
  [[nodiscard]] bool has_started() const { return tried_ || credit_ >= tuning_->first_trial_work; }

  /// The work that the active-set method may spend.
  [[nodiscard]] double allowance() const { return std::max(trial_work_, credit_); }

  /// Rates on an earlier problem say little about a new one, so SMO goes first, if only for a round.
  void restart(int variables) {
    trial_share_ = variables <= tuning_->small_size ? 1 : tuning_->trial_share;
    credit_ = std::min(credit_, trial_work_);
    smo_rate_.reset();
  }

  void record_smo(double gain, double work, double steps, int bound_changes) {
    smo_rate_ = gain / work;
    const double zigzagging = std::max(0.0, 1 - (tuning_->useful_steps * bound_changes / (steps + 1)));
    credit_ += trial_share_ * zigzagging * work;
  }

  /// A factor that was given up has no gain.
  void record_active_set(double gain, double work) {
    active_set_rate_ = gain / work;
    trial_work_ = std::max(tuning_->first_trial_work, tuning_->trial_growth * work);
    credit_ = 0;
    tried_ = true;
  }

 private:
  const Tuning::Race* tuning_;
  /// Gain for each unit of work, in the method's last round.
  std::optional<double> smo_rate_;
  double active_set_rate_ = 0;
  double trial_share_ = 0;
  double credit_ = 0;
  double trial_work_;
  bool tried_ = false;
};

}  // namespace widemargin
