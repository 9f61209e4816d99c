#include "primal/newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace widemargin::primal {
namespace {

/// A step of at least this length did about what Newton's model promised.
constexpr double faithful_step = 0.5;

class Newton {
 public:
  Newton(const Context& context, Objective& objective, const Goal& goal, Solution& solution)
      : context_(context),
        tuning_(context.tuning.newton),
        objective_(objective),
        features_(objective.features),
        regulariser_(*objective.regulariser),
        goal_(goal),
        solution_(solution),
        at_(context, features_, objective.fixed_pull, !regulariser_.is_sparse() && !objective.judge) {
    start(objective.losses);
  }

  /// Goes on with `losses` that are a `share` of them all.
  Task solve(Losses losses, double share) {
    share_ = share;
    sample_tol_ = share < 1 ? tuning_.sample_accuracy * features_.width() / losses.size() : 0;
    solution_.status = Status::optimal;
    solution_.baseline = has_free_intercept() ? infinity : losses.loss(0, 0);
    co_await at_.take(std::move(losses));
    for (bool is_start = true; !context_.budget.expired(); is_start = false) {
      const Shortfall left = measure();
      const bool is_worse_than_none =
          is_start && !has_free_intercept() && !(solution_.primal <= solution_.baseline);
      if (is_worse_than_none) std::ranges::fill(at_.x, 0);
      const Next next = is_worse_than_none ? Next::refresh : decide(left);
      if (next != Next::step && (next != Next::refresh || at_.has_set_aside()))
        halved_gap_ = decrement_ = infinity;
      if (next == Next::end) co_return;
      updates_ += static_cast<int>(next != Next::step);
      if (next == Next::refresh) co_await at_.refresh();
      if (next == Next::narrow) co_await narrow();
      if (next == Next::step) co_await step();
    }
    solution_.status = Status::time_limit;
  }

  void finish() {
    if (features_.gram() != nullptr && solution_.status == Status::optimal)
      at_.x.back() += at_.losses.way_to_middle();
    solution_.weights = std::move(at_.x);
    solution_.multipliers = std::move(at_.losses.multipliers);
    solution_.multipliers.resize(solution_.status == Status::time_limit ? 0 : at_.losses.size());
  }

 private:
  enum class Next : std::uint8_t { step, narrow, refresh, end };

  [[nodiscard]] bool has_free_intercept() const { return features_.penalised() < features_.width(); }
  [[nodiscard]] bool is_idle() const { return idle_steps_ >= tuning_.idle_steps; }
  [[nodiscard]] double wanted_gap() const {
    return std::max(std::max(goal_.tol, sample_tol_) * solution_.scale(goal_), goal_.least_gap);
  }

  /// Unless one is given, the first smoothing spans typical errors of either sign, or less beside a start.
  void start(Losses& losses) {
    level_ = has_free_intercept() ? losses.mean(losses.targets) : 0;
    std::fill(at_.x.begin() + features_.penalised(), at_.x.end(), level_);
    // A sparse working set would otherwise fill with columns that stand in for the intercept.
    if (regulariser_.is_sparse()) at_.x.back() = losses.mean(losses.targets);
    std::ranges::copy(solution_.weights, at_.x.begin());
    const double mean_loss = losses.loss(0, level_) / losses.total_cost();
    const bool squared = losses.shape.squared;
    unit_ = std::max(squared ? std::sqrt(mean_loss) : mean_loss, losses.width);
    if (!(unit_ > 0)) unit_ = 1;
    double width = squared ? 0 : (solution_.weights.empty() ? 2 : tuning_.warm_width) * unit_;
    std::ranges::copy(solution_.multipliers, losses.multipliers.begin());
    if (const double warm = solution_.multipliers.empty() ? 0 : warm_width(losses);
        warm > 0 && warm < infinity) {
      losses.recentre();
      width = warm;
    }
    at_.losses.shape = losses.shape;
    set_width(losses.width > 0 ? losses.width : width);
  }

  /// The squared loss is as smooth as a width of ½ already, and f has only so many digits.
  void set_width(double width) {
    at_.losses.width =
        at_.losses.shape.squared && width < 1 ? 0 : std::max(width, std::sqrt(roundoff<double>) * unit_);
  }

  Shortfall measure() {
    const auto [penalty, gap] = regulariser_.measure(at_);
    context_.budget.charge(features_.gram() != nullptr ? square(features_.width()) : 8.0 * features_.width());
    solution_.primal = penalty + at_.sums.loss - dot(objective_.fixed_pull, at_.x);
    solution_.gap = gap;
    // Σβ should be what a free intercept asks. The difference moves the dual by as much times the intercept's
    // error, which may be all the way that it has come.
    for (int j = features_.penalised(); j < features_.width(); ++j)
      solution_.gap += std::abs(at_.pull[j]) * std::max(unit_, std::abs(at_.x[j] - level_));
    if (has_free_intercept() && !at_.has_set_aside())
      solution_.baseline =
          std::min(solution_.baseline, at_.losses.loss(0, at_.losses.mean(at_.losses.values)));
    if (solution_.gap < halved_gap_ / 2) {
      halved_gap_ = solution_.gap;
      slow_steps_ = idle_steps_ = 0;
    }
    const double wanted = wanted_gap();
    solution_.record_progress(wanted, std::sqrt(share_));
    if (objective_.judge) return objective_.judge(at_);
    // A sample needs no proof, and what the last step left of its promise is a far closer estimate than the
    // gap. It is the only one where rounding swamps the gradient.
    const double unsettled =
        share_ < 1 && step_ > faithful_step ? square(tuning_.forcing) * decrement_ : decrement_;
    if (share_ < 1 || is_idle()) solution_.gap = std::min(solution_.gap, at_.sums.gap + unsettled);
    const auto times = [wanted](double part) { return part <= 0 ? 0 : part / wanted; };
    return {times(at_.sums.gap), times(solution_.gap + hidden_gap_)};
  }

  Next decide(Shortfall left) {
    // A part of a step leaves weights that are on their way to zero.
    const bool is_solved = left.whole <= 1 && (!regulariser_.is_sparse() || step_ == 1 || idle_steps_ > 0);
    const bool is_stuck = !std::isfinite(solution_.gap) || std::max(slow_steps_, updates_) > tuning_.patience;
    if (!is_solved && !is_stuck && solution_.iterations < goal_.max_iterations) {
      // Under the L1 penalty, a square that is nearly met is as sharp as a kink, and is smoothed like one.
      if (regulariser_.is_sparse() && at_.losses.centres.empty() && at_.losses.width == 0 && step_ < 1 &&
          warm_width(at_.losses) >= 1)
        return Next::narrow;
      // x has settled once what it could still gain is small beside what recentring would move.
      const bool has_settled =
          is_idle() ? decrement_ < infinity : decrement_ <= tuning_.settled_share * at_.sums.movement;
      if (!has_settled || 2 * left.examples <= 1) return Next::step;
      return share_ < 1 && at_.losses.width < tuning_.least_sample_width * unit_ ? Next::end : Next::narrow;
    }
    if (!at_.is_fresh() && !objective_.judge && (share_ == 1 || is_stuck)) return Next::refresh;
    const double hidden = share_ * features_.hidden_gap(at_.x, at_.losses);
    if ((is_stuck || (is_solved && 2 * hidden > wanted_gap())) && features_.use_double()) {
      hidden_gap_ = slow_steps_ = updates_ = 0;
      decrement_ = infinity;
      return Next::refresh;
    }
    solution_.gap += hidden;
    if (is_solved && share_ == 1 && solution_.gap > wanted_gap() &&
        hidden > std::exchange(hidden_gap_, hidden))
      return Next::step;
    if (is_solved && is_idle()) context_.paths.record(Path::rounding_finish);
    solution_.unresolved = is_stuck && !is_solved;
    if (!is_solved && !is_stuck) solution_.status = Status::iteration_limit;
    return Next::end;
  }

  /// Where C is far more than the examples need, β/U is small, and the smoothing must be as much wider.
  [[nodiscard]] double warm_width(const Losses& losses) const {
    return tuning_.warm_width * unit_ / losses.typical_share();
  }

  /// A narrower smoothing makes the updates converge faster, and Newton's method slower. So it narrows only
  /// after a round that was easy.
  Task narrow() {
    context_.paths.record(Path::multiplier_update);
    at_.losses.recentre();
    const bool was_easy = std::exchange(round_steps_, 0) <= tuning_.easy_steps && step_ > faithful_step;
    const double width = at_.losses.width;
    set_width(width > 0 ? width * (was_easy ? tuning_.narrowing : 1)
                        : warm_width(at_.losses) / tuning_.narrowing);
    return at_.respond();
  }

  /// Finds where the slope along the direction, which is piecewise linear and rises, is nearly zero.
  Task search_line() {
    constexpr int most_trials = 100;
    const double enough = tuning_.slope_share * std::abs(regulariser_.slope(0).first);
    double low = 0;
    double high = infinity;
    step_ = 1;
    for (int trial = 0; trial < most_trials && low < 0.999 * high; ++trial) {
      const Slope loss = at_.losses.slope(step_);
      const Slope penalty = regulariser_.slope(step_);
      const double slope = loss.first + penalty.first;
      co_await context_.budget.spend(2.0 * (at_.losses.size() + features_.width()));
      if (!(std::abs(slope) > enough) || (regulariser_.is_sparse() && step_ == 1 && slope < 0)) co_return;
      (slope < 0 ? low : high) = step_;
      step_ -= slope / (loss.second + penalty.second);
      if (step_ > low && step_ < high && trial % 4 != 3) continue;
      step_ = low == 0 ? high / 16 : std::min(std::sqrt(low * high), 4 * low);
    }
    step_ = low;
  }

  Task step() {
    const double last_decrement = decrement_;
    co_await regulariser_.find_direction(at_, decrement_);
    context_.budget.charge(6.0 * at_.losses.size());
    if (context_.budget.expired()) co_return;
    co_await search_line();
    regulariser_.record_step(step_);
    context_.paths.record(Path::newton_step);
    ++solution_.iterations;
    ++slow_steps_;
    ++round_steps_;
    const double rounding = 64 * roundoff<double> * std::abs(solution_.primal);
    // A promise that grows is not rounding, but a step that is gathering pace.
    const double little = std::min(tuning_.idle_share * wanted_gap(), 2 * last_decrement);
    idle_steps_ = decrement_ <= std::max(little, rounding) ? idle_steps_ + 1 : 0;
    if (idle_steps_ > 0) regulariser_.record_idle_step();
    const bool had_set_aside = at_.has_set_aside();
    co_await at_.move(step_);
    // Those that came back may have objected, so the promise says little.
    if (had_set_aside && !at_.has_set_aside()) decrement_ = infinity;
  }

  const Context& context_;
  const Tuning::Newton& tuning_;
  Objective& objective_;
  Features& features_;
  Regulariser& regulariser_;
  const Goal& goal_;
  Solution& solution_;
  Iterate at_;
  /// The sample's share of the examples, and its own error of about features/examples, which is its goal.
  double share_ = 1;
  double sample_tol_ = 0;
  /// The intercept at w = 0, and the size of a typical error there.
  double level_ = 0;
  double unit_ = 1;
  /// What single precision was last found to hide of the gap.
  double hidden_gap_ = 0;

  /// The last step's length, and what it promised.
  double step_ = 1;
  double decrement_ = infinity;
  /// Steps since the gap last halved, and those of them that promised next to nothing.
  double halved_gap_ = infinity;
  int slow_steps_ = 0;
  int idle_steps_ = 0;
  /// Narrowings and refreshes, which start those counts again.
  int updates_ = 0;
  /// Steps since the centres last moved.
  int round_steps_ = 0;
};

}  // namespace

Task minimise(const Context& context, Objective objective, Goal goal, Solution& solution) {
  const Tuning::Newton& tuning = context.tuning.newton;
  Losses& losses = objective.losses;
  if (goal.is_sketch) {
    context.paths.record(Path::sketch);
    solution = {};
    losses = losses.sample(1.0 * tuning.least_sample_rows / losses.size(), tuning.least_class_rows);
    goal.max_iterations = tuning.sketch_steps;
  }
  const double least =
      std::max(tuning.least_sample_rows, tuning.rows_per_feature * objective.features.width());
  double share = 1;
  while (solution.weights.empty() && share * losses.size() >= tuning.sample_growth * least)
    share /= tuning.sample_growth;

  context.budget.set_grace(goal.is_sketch);
  Newton newton(context, objective, goal, solution);
  for (; share < 1 && !solution.unresolved && !context.budget.expired(); share *= tuning.sample_growth) {
    context.paths.record(Path::newton_sample);
    co_await newton.solve(losses.sample(share, tuning.least_class_rows), share);
  }
  co_await newton.solve(std::move(losses), 1);
  if (goal.is_sketch) solution.status = Status::time_limit;
  context.budget.set_grace(false);
  newton.finish();
}

}  // namespace widemargin::primal
