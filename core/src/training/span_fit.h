// Machines in the span of one basis, under one penalty.
//
// A small basis may see so little of each row that a pair's machine shrinks to its intercept, and votes for
// the larger class. So a weak machine moves its intercept to where it makes the fewest errors. Among several
// classes it may also give way to f_b − f_a, from machines that set each class against the rest. Those square
// their loss, since the hinge would leave nearly every row on the margin, and take twice as long.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "primal/newton.h"
#include "primal/span.h"
#include "support/order.h"
#include "training/pairs_fit.h"

namespace widemargin {

class SpanFit {
 public:
  /// In `weights`, twins are one row. See `Span::build` for `least_distance`.
  SpanFit(const FitContext& context, std::span<const double> weights, Penalty penalty,
          std::span<const int> basis, double least_distance)
      : context_(context),
        weights_(weights),
        penalty_(penalty),
        basis_(basis),
        least_distance_(least_distance) {}

  /// Fits the pair's `rows`, which ascend, on `vectors` of the basis, and leaves the summary to the caller.
  /// It leaves `machine` as it was if double precision cannot resolve the problem.
  Task fit(ClassPair pair, std::span<const int> rows, std::span<const int> vectors, bool is_sketch,
           primal::Solution& solution, std::optional<Machine>& machine) {
    primal::Span own(context_, context_.space, cache_bytes());
    const bool has_all = !is_sketch && vectors.size() == basis_.size();
    co_await (has_all ? prepare_whole() : own.build(vectors, least_distance_));
    primal::Span& span = has_all ? whole_ : own;
    primal::Losses losses = losses_of(rows, pair.later);
    const double unit = std::min(1.0, losses.loss(0, losses.mean(losses.targets)) / losses.total_cost());
    const double lighter =
        std::min(context_.set.class_total(pair.earlier), context_.set.class_total(pair.later));
    primal::Losses sample = losses.sample(0, context_.tuning.basis.compared_rows / 2);
    co_await minimise(span, std::move(losses),
                      {context_.spec.tol, context_.spec.max_iterations, least_scale(lighter), is_sketch},
                      solution);
    if (solution.unresolved) co_return;

    Candidate best{&span, solution.weights, span.is_precise()};
    const Tuning::Basis& tuning = context_.tuning.basis;
    const double share = count(basis_) > tuning.probed_vectors ? tuning.weak_share : tuning.small_weak_share;
    const bool is_weak = solution.primal > share * 2 * penalty_.C * lighter;
    if (is_weak && context_.spec.class_count > 0 && solution.status == Status::optimal) {
      co_await strengthen(pair, sample, best);
      if (context_.budget.expired()) solution.status = Status::time_limit;
    }
    machine = machine_of(best, unit);
  }

  /// The same from the two classes' machines alone, whose summaries add up.
  Task subtract(ClassPair pair, std::span<const int> rows, primal::Solution& solution,
                std::optional<Machine>& machine) {
    context_.paths.record(Path::skipped_pair);
    primal::Losses sample = losses_of(rows, pair.later).sample(0, context_.tuning.basis.compared_rows / 2);
    Candidate difference;
    co_await find_difference(pair, sample, difference);
    for (const int c : {pair.earlier, pair.later}) {
      const primal::Solution& own = class_machines_[c];
      solution.status = std::max(solution.status, own.status);
      solution.unresolved = solution.unresolved || own.unresolved;
      solution.iterations = std::max(solution.iterations, own.iterations);
      solution.primal += own.primal;
      solution.gap += own.gap;
    }
    // One of them may not have started, so a sketch must stand in.
    if (context_.budget.expired()) solution = {.status = Status::time_limit};
    if (solution.unresolved) {
      solution = {};
      co_await fit(pair, rows, basis_, false, solution, machine);
    } else {
      machine = machine_of(difference, 1);
    }
  }

 private:
  /// Below this C × weight × spread, f varies by less than 1 even between classes that differ clearly.
  static constexpr double tiny_cost = 100;
  /// On word counts, a text's length hides its class unless the loss is as stiff as the hinge's kink. So
  /// there a class's machine raises C × spread to this, by at most this factor. On dense rows that would
  /// overfit.
  static constexpr double stiff_cost = 100;

  struct Candidate {
    primal::Span* span;
    std::vector<double> x;
    bool is_precise = false;
    /// The cost of the rows that it gets wrong.
    double errors = 0;
  };

  /// `unit` is the size of a typical error.
  [[nodiscard]] Machine machine_of(const Candidate& candidate, double unit) const {
    const auto& [span, x, is_precise, errors] = candidate;
    Machine machine{span->width() > 1 ? in_row_order(span->expansion(x)) : Expansion{.intercept = x[0]}};
    machine.needs_double = is_precise || !(span->noise(x) <= context_.spec.tol * unit);
    machine.norm_squared = std::max(dot(span->penalise(x), x), 0.0);
    machine.penalty = penalty_;
    return machine;
  }

  /// Under a tiny C, f is as small, and so is the share of a constant's loss that it can save.
  [[nodiscard]] double least_scale(double class_weight) const {
    constexpr double usual = primal::Goal{}.least_scale;
    return usual * std::clamp(penalty_.C * class_weight * context_.space.spread() / tiny_cost, usual, 1.0);
  }

  /// With several classes, two spans may share it.
  [[nodiscard]] double cache_bytes() const {
    return context_.room.bytes / (context_.spec.class_count > 2 ? 2 : 1);
  }

  [[nodiscard]] primal::Losses losses_of(std::span<const int> rows, int positive) const {
    const bool has_classes = context_.spec.class_count > 0;
    std::vector<double> targets(rows.size());
    std::vector<double> costs(rows.size());
    for (int k = 0; k < count(rows); ++k) {
      const double sign = context_.spec.class_of(rows[k]) == positive ? 1 : -1;
      targets[k] = has_classes ? sign : context_.spec.targets[rows[k]];
      costs[k] = sign * penalty_.C * weights_[rows[k]];
    }
    const primal::LossShape shape{.two_sided = !has_classes, .epsilon = has_classes ? 0 : penalty_.epsilon};
    primal::Losses losses(shape, std::move(targets), std::move(costs));
    std::ranges::copy(rows, losses.examples.begin());
    return losses;
  }

  Task minimise(primal::Span& span, primal::Losses losses, primal::Goal goal,
                primal::Solution& solution) const {
    return primal::minimise(
        context_, {span, primal::ridge(context_, span, context_.tuning.newton.forcing), std::move(losses)},
        goal, solution);
  }

  /// Machines on the whole basis share its kernel values. None may depend on which others were wanted.
  Task prepare_whole() {
    if (whole_.width() == 0) co_await whole_.build(basis_, least_distance_);
    whole_.reset_precision();
  }

  Task strengthen(ClassPair pair, primal::Losses& sample, Candidate& best) {
    co_await judge(pair, sample, best);
    if (context_.spec.class_count == 2) co_return;
    Candidate difference;
    co_await find_difference(pair, sample, difference);
    if (difference.errors < best.errors && !context_.budget.expired()) best = std::move(difference);
  }

  Task find_difference(ClassPair pair, primal::Losses& sample, Candidate& difference) {
    for (const int c : {pair.earlier, pair.later}) {
      if (class_machines_[c].weights.empty()) co_await fit_class(c);
    }
    co_await prepare_whole();
    difference = {&whole_, class_machines_[pair.later].weights, whole_.is_precise()};
    add_scaled(difference.x, -1, class_machines_[pair.earlier].weights);
    co_await judge(pair, sample, difference);
  }

  Task fit_class(int c) {
    context_.paths.record(Path::class_machine);
    co_await prepare_whole();
    primal::Losses losses = losses_of(nonzero_places(weights_), c);
    losses.shape.squared = true;
    const double factor = std::clamp(stiff_cost / (penalty_.C * context_.space.spread()), 1.0, stiff_cost);
    for (double& cost : losses.costs) cost *= context_.space.is_wide() ? factor : 1;
    primal::Solution& solution = class_machines_[c];
    co_await minimise(
        whole_, std::move(losses),
        {context_.spec.tol, context_.spec.max_iterations, least_scale(context_.set.class_total(c))},
        solution);
    solution.multipliers = std::vector<double>();
  }

  /// Counts the errors on a sample of the pair's rows, and moves the intercept if that saves more of them
  /// than chance would.
  Task judge(ClassPair pair, primal::Losses& sample, Candidate& candidate) const {
    std::vector<double>& x = candidate.x;
    const double intercept = std::exchange(x.back(), 0);
    const std::vector<double>& sums = sample.values;
    co_await candidate.span->run({sample.examples, x, sample.values.data()}, context_.budget);
    x.back() = intercept;
    if (context_.budget.expired()) co_return;
    // Sums that single precision cannot tell apart leave no room for a threshold.
    const std::vector<float> keys(sums.begin(), sums.begin() + sample.size());
    double errors = 0;
    for (int k = 0; k < sample.size(); ++k) {
      if ((sums[k] + intercept > 0) != (sample.costs[k] > 0)) candidate.errors += std::abs(sample.costs[k]);
      errors -= std::min(sample.costs[k], 0.0);
    }
    const int rows =
        std::min(count(context_.set.classes()[pair.earlier]) + count(context_.set.classes()[pair.later]),
                 context_.tuning.basis.compared_rows);
    const double chance = 2 * std::sqrt(candidate.errors * sample.total_cost() / rows);
    const std::vector<int> order = ascending(keys);
    for (int k = 1; k < count(order); ++k) {
      errors += sample.costs[order[k - 1]];
      if (errors + chance >= candidate.errors || keys[order[k - 1]] == keys[order[k]]) continue;
      candidate.errors = errors + chance;
      x.back() = -(sums[order[k - 1]] + sums[order[k]]) / 2;
    }
    if (x.back() != intercept) context_.paths.record(Path::moved_intercept);
    if (!is_finite_sum(x)) candidate.errors = infinity;
  }

  const FitContext& context_;
  std::span<const double> weights_;
  Penalty penalty_;
  std::span<const int> basis_;
  double least_distance_;
  /// The whole basis, and each class against the rest. Each is made when first needed.
  primal::Span whole_{context_, context_.space, cache_bytes()};
  std::vector<primal::Solution> class_machines_{context_.set.classes().size()};
};

}  // namespace widemargin
