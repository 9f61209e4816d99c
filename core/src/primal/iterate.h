// Where Newton's method stands: x, and all that follows from it.
//
// Examples that lie far from any change in their β are set aside, so that few passes read all of them. Their
// f goes stale and their β is taken to stay, until a `refresh` checks them.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "primal/features.h"
#include "primal/losses.h"
#include "support/context.h"

namespace widemargin::primal {

class Iterate {
 public:
  /// Without `shortcuts`, no example is set aside, and the pull is always summed afresh.
  Iterate(const Context& context, Features& features, std::span<const double> fixed_pull, bool shortcuts)
      : x(features.width()),
        pull(x),
        context_(&context),
        features_(&features),
        fixed_pull_(fixed_pull),
        shortcuts_(shortcuts) {}

  /// Goes on from the same x and smoothing, with a larger sample.
  Task take(Losses sample) {
    sample.width = losses.width;
    losses = std::move(sample);
    all_ = {};
    reach_ = context_->tuning.newton.reach;
    co_await refresh();
    // A sample's error falls with the root of its size, and so do the moves that mend it.
    if (largest_move_ > 0)
      set_aside(std::exchange(largest_move_, 0) / std::sqrt(context_->tuning.newton.sample_growth));
  }

  /// Takes every example back, and works out f, β and the pull afresh.
  Task refresh() {
    if (has_set_aside()) {
      reach_ *= 2;
      save_centres();
      all_.width = losses.width;
      losses = std::exchange(all_, {});
    }
    sums = {};
    const auto respond = [this](int first, int size) { losses.respond(first, size, sums); };
    co_await features_->run(
        {losses.examples, x, losses.values.data(), respond, losses.multipliers.data(), pull},
        context_->budget);
    add_scaled(pull, 1, fixed_pull_);
    aside_loss_ = 0;
    safe_move_ = infinity;
    drifts_ = false;
    fresh_loss_ = sums.loss;
  }

  /// x += step × `direction`, along which f has its `slopes`.
  Task move(double step) {
    const double pace = std::sqrt(dot(losses.slopes, losses.slopes) / std::max(losses.size(), 1));
    // Past the safe move, the examples that are set aside might have objected.
    const bool overshoots = step * pace > safe_move_;
    if (overshoots) step = safe_move_ / pace;
    safe_move_ -= step * pace;
    largest_move_ = std::max(largest_move_, step * pace);
    add_scaled(x, step, direction);
    add_scaled(losses.values, step, losses.slopes);
    if (has_set_aside())
      aside_loss_ -= step * (dot(pull, direction) - dot(fixed_pull_, direction) -
                             dot(losses.multipliers, losses.slopes));
    if (overshoots) return refresh();
    // A short step has left most of its way to go.
    set_aside(std::max(step, std::sqrt(step)) * pace);
    return respond();
  }

  /// Updates β from f and the smoothing, and the pull from β: afresh, unless few have changed.
  Task respond() {
    sums = {.loss = aside_loss_};
    losses.respond(0, losses.size(), sums);
    context_->budget.charge(4.0 * losses.size());
    drifts_ = has_set_aside() || (shortcuts_ && sums.nonzeros > 2 * sums.changes);
    const std::vector<int> examples = losses.pack_nonzeros(drifts_ ? losses.slopes : losses.multipliers);
    std::vector<double> sum(pull.size());
    co_await features_->run({.examples = examples, .coef = losses.slopes.data(), .sum = sum},
                            context_->budget);
    add_scaled(sum, 1, drifts_ ? pull : fixed_pull_);
    pull = std::move(sum);
  }

  [[nodiscard]] bool has_set_aside() const { return all_.size() > 0; }
  /// Whether it owes nothing to a shortcut. Once the loss is a small share of what it was, the rounding that
  /// f has gathered could show too.
  [[nodiscard]] bool is_fresh() const {
    return !drifts_ && !has_set_aside() && sums.loss >= context_->tuning.newton.drifting_share * fresh_loss_;
  }

  std::vector<double> x;
  /// Σ βφ and the fixed pull, which is minus the gradient of all but the penalty.
  std::vector<double> pull;
  std::vector<double> direction;
  /// Those of the examples that are not set aside. The sums' `loss` also counts the others.
  Losses losses;
  Losses::Sums sums;

 private:
  /// Sets aside the examples whose β would stay if f moved by several times the `expected` move.
  void set_aside(double expected) {
    const double most = (1 - context_->tuning.newton.set_aside_share) * losses.size();
    // Under a square, every β that is not zero follows f.
    if (!shortcuts_ || (losses.shape.squared && sums.nonzeros > most)) return;
    const double reach = (reach_ * expected) + losses.width;
    const std::vector<int> places = losses.near_change(reach);
    if (count(places) > most) return;
    context_->paths.record(Path::set_aside);
    Losses kept = losses.subset(places);
    aside_loss_ += losses.loss(1, 0) - kept.loss(1, 0);
    if (has_set_aside()) save_centres();
    if (!has_set_aside()) all_ = std::move(losses);
    losses = std::move(kept);
    safe_move_ = std::min(safe_move_, reach / 2);
  }

  /// An example that is set aside can keep an old centre: a narrower smoothing only holds its β more firmly.
  void save_centres() {
    if (losses.centres.empty()) return;
    all_.centres.resize(all_.costs.size());
    for (int k = 0, place = 0; k < losses.size(); ++k) {
      while (all_.examples[place] != losses.examples[k]) ++place;
      all_.centres[place] = losses.centres[k];
    }
  }

  const Context* context_;
  Features* features_;
  std::span<const double> fixed_pull_;
  bool shortcuts_;
  /// Whether the pull is a running sum, and the loss when f was last worked out afresh.
  bool drifts_ = false;
  double fresh_loss_ = 0;
  /// While some examples are set aside: all of them, and the loss of those.
  Losses all_;
  double aside_loss_ = 0;
  /// How many moves from a change an example must be to go. It grows whenever they have to come back.
  double reach_ = 0;
  /// A typical f's largest move in a step on this sample, and how far it may yet go before a refresh.
  double largest_move_ = 0;
  double safe_move_ = infinity;
};

}  // namespace widemargin::primal
