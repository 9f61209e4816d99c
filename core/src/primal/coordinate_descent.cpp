// Dual coordinate descent with shrinking, in rounds: sweeps over the active rows in a random order, and then
// a check of every row, which gives the true gap. A machine that is done with a round waits for the others,
// so its result is the same in any company.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "primal/coordinate_descent.h"
#include "support/dense.h"

namespace widemargin::primal {
namespace {

/// Adds one lane of a slice's tally to that of a whole pass.
void add_lane(Tally<double>& total, const Tally<Lanes>& slice, int lane) {
  total.gap += slice.gap[lane];
  total.loss += slice.loss[lane];
  total.gain += slice.gain[lane];
  total.steps += slice.steps[lane];
  total.squared_steps += slice.squared_steps[lane];
  total.worst = std::max<double>(total.worst, slice.worst[lane]);
  total.exposure += slice.exposure[lane];
  total.stiffness += slice.stiffness[lane];
  total.visits += slice.visits[lane];
}

/// How one machine's descent is going.
struct Course {
  Tally<double> pass;
  double dual = 0;
  /// The gap at which the round ends, unless the goal is reached first.
  double round_goal = 0;
  /// Rows visited so far.
  double visits = 0;
  /// The least gap that a sweep has seen, now and at half as many sweeps.
  double least_gap = infinity;
  double earlier_gap = infinity;
  unsigned sweeps = 0;
  unsigned refreshed_at = 0;
  bool gives_up = false;
};

/// out[row] = w · row, and sum = Σ coef[row] × row, for whichever of them is asked.
Task read_rows(const Design& design, Features::Pass pass, Budget& budget) {
  const std::vector<int> all = sequence(pass.examples.empty() ? design.rows() : 0);
  if (pass.examples.empty()) pass.examples = all;
  pass.may_stop = false;
  RowFeatures features(design);
  co_await features.run(std::move(pass), budget);
}

class CoordinateDescent {
 public:
  CoordinateDescent(const Context& context, const Design& design, const Geometry& geometry,
                    std::span<const LinearProblem> problems, Goal goal, bool keeps_multipliers,
                    std::span<Solution> solutions)
      : context_(context),
        tuning_(context.tuning.coordinates),
        design_(design),
        geometry_(geometry),
        problems_(problems),
        goal_(goal),
        keeps_multipliers_(keeps_multipliers),
        solutions_(solutions),
        sweeper_(design, geometry, problems),
        block_rows_(std::clamp(design.rows() / tuning_.least_blocks, 1, slice_rows)),
        blocks_((design.rows() + block_rows_ - 1) / block_rows_) {}

  Task run() {
    for (int lane = 0; lane < count(problems_); ++lane) co_await start(lane);
    unsigned open = (1U << problems_.size()) - 1;
    for (std::uint64_t round = 0; open != 0; ++round) {
      std::uint64_t seed = round << 32U;
      for (unsigned sweeping = open; sweeping != 0;) {
        fill_shuffled(blocks_, ++seed);
        for (int lane = 0; lane < lane_count; ++lane) {
          if (has(sweeping, lane)) sweeper_.recentre(lane);
        }
        co_await pass(sweeping, true);
        sweeping = those(sweeping, &CoordinateDescent::sweeps_again);
      }
      for (int lane = 0; lane < lane_count; ++lane) {
        if (has(open, lane) && has_drifted(lane)) co_await refresh(lane);
      }
      for (int block = 0; block < count(blocks_); ++block) blocks_[block] = block;
      co_await pass(open, false);
      open = those(open, &CoordinateDescent::needs_round);
    }
  }

 private:
  static constexpr int slice_rows = 256;

  static bool has(unsigned lanes, int lane) { return (lanes >> lane & 1U) != 0; }

  /// Takes the start's β, or else the β that suits its w, unless that is worse than none.
  Task start(int lane) {
    Solution& solution = solutions_[lane];
    Losses losses = losses_of(problems_[lane]);
    solution.baseline = losses.loss(0, 0);
    if (solution.weights.empty()) co_return;
    std::vector<double> sum(design_.width());
    const bool guessed = solution.multipliers.empty();
    if (guessed) {
      if (!losses.shape.squared)
        losses.width = context_.tuning.newton.warm_width * solution.baseline / losses.total_cost();
      co_await read_rows(design_, {.x = solution.weights, .products = losses.values.data()}, context_.budget);
      Losses::Sums sums;
      losses.respond(0, losses.size(), sums);
      solution.primal = (dot(solution.weights, solution.weights) / 2) + sums.loss;
      solution.gap = sums.gap;
      solution.multipliers = std::move(losses.multipliers);
    }
    co_await read_rows(design_, {.coef = solution.multipliers.data(), .sum = sum}, context_.budget);
    std::vector<double> difference = sum;
    add_scaled(difference, -1, solution.weights);
    const double lag = dot(difference, geometry_.axis);
    if (guessed) solution.gap += (dot(difference, difference) - square(lag)) / 2;
    if (!geometry_.has_free_intercept && !(solution.gap < solution.primal)) co_return;
    context_.paths.record(Path::warm_descent);
    sweeper_.load(lane, solution.multipliers, sum, lag);
    courses_[lane].dual = solution.primal - solution.gap;
  }

  /// Rounding builds up in Σ βx, and faster where a shift cancels most of it.
  [[nodiscard]] bool has_drifted(int lane) const {
    const int sweeps = courses_[lane].sweeps - courses_[lane].refreshed_at;
    return !cut_short_ && (sweeps >= tuning_.drifting_sweeps || !design_.shift.empty());
  }

  Task refresh(int lane) {
    Solution fresh{.weights = std::vector<double>(design_.width())};
    sweeper_.save_multipliers(lane, fresh);
    co_await read_rows(design_, {.coef = fresh.multipliers.data(), .sum = fresh.weights}, context_.budget);
    sweeper_.load(lane, fresh.multipliers, fresh.weights, sweeper_.lag(lane));
    courses_[lane].refreshed_at = courses_[lane].sweeps;
  }

  unsigned those(unsigned lanes, bool (CoordinateDescent::*test)(int)) {
    for (int lane = 0; lane < lane_count; ++lane) {
      if (has(lanes, lane) && !(this->*test)(lane)) lanes ^= 1U << lane;
    }
    return lanes;
  }

  /// Once time is up it ends after a sample of the rows, and only estimates its totals.
  Task pass(unsigned lanes, bool moves) {
    Budget& budget = context_.budget;
    std::array<int, slice_rows + 1> list{};
    if (moves) context_.paths.record(Path::sweep);
    for (Course& course : courses_) course.pass = {};
    int block = 0;
    while (block < count(blocks_) &&
           (!budget.expired() || block * block_rows_ < context_.tuning.newton.least_sample_rows)) {
      int* end = list.data();
      for (const int last = std::min(block + (slice_rows / block_rows_), count(blocks_)); block < last;
           ++block) {
        const int first = blocks_[block] * block_rows_;
        end = sweeper_.list_active(first, std::min(first + block_rows_, design_.rows()), moves ? lanes : ~0U,
                                   end);
      }
      const std::span<const int> rows(list.data(), end);
      const Tally<Lanes> tally = sweeper_.visit(rows, lanes, margins_, moves);
      for (int lane = 0; lane < lane_count; ++lane) add_lane(courses_[lane].pass, tally, lane);
      co_await budget.spend(slice_rows + (2 * count(rows) * row_work(design_.stored)));
    }
    cut_short_ = cut_short_ || block < count(blocks_);
    for (Course& course : courses_) {
      course.pass.gap *= static_cast<double>(count(blocks_)) / block;
      course.pass.loss *= static_cast<double>(count(blocks_)) / block;
    }
  }

  /// What Newton's method would cost, in visits to a row.
  [[nodiscard]] double newton_visits() const {
    const double width = design_.width();
    const double unfactored = tuning_.unfactored_newton_sweeps * design_.rows();
    if (width > context_.tuning.linear.most_factored_columns) return unfactored;
    const double factor_work = context_.tuning.newton.rows_per_feature * width * width * width;
    return std::min(unfactored, (tuning_.factored_newton_sweeps * design_.rows()) +
                                    (factor_work / row_work(design_.stored)));
  }

  /// What the gap is measured against.
  [[nodiscard]] double scale(int lane) const {
    return geometry_.has_free_intercept ? 1 : solutions_[lane].scale(goal_);
  }

  /// Making Σβ zero moves f about as a step of that size would.
  [[nodiscard]] double gap_of(int lane) const {
    const Tally<double>& pass = courses_[lane].pass;
    if (!geometry_.has_free_intercept) return pass.gap;
    return std::max(pass.worst, std::abs(sweeper_.imbalance(lane)) * geometry_.mean_norm);
  }

  [[nodiscard]] bool stops(Solution& solution) const {
    return solution.stops(goal_, context_.budget.expired());
  }

  bool sweeps_again(int lane) {
    Course& course = courses_[lane];
    Solution& solution = solutions_[lane];
    const Tally<double>& pass = course.pass;
    ++solution.iterations;
    course.dual += pass.gain;
    // Looking for the active rows costs about a sixteenth of a visit for each row.
    course.visits += pass.visits + (design_.rows() / 16.0);
    solution.primal = std::max(course.dual, 0.0);
    solution.gap = gap_of(lane);
    course.least_gap = std::min(course.least_gap, solution.gap);
    const double goal = goal_.tol * scale(lane);
    solution.record_progress(goal, 1);
    // A row is shrunk once it is a typical step of f from moving.
    margins_[lane] = std::sqrt(pass.squared_steps / std::max(pass.steps, 1.0));
    if (++course.sweeps == 1) course.round_goal = tuning_.check_share * scale(lane);
    double visits_left = 0;
    if (std::has_single_bit(course.sweeps)) {
      const double rate = std::log(course.earlier_gap / course.least_gap) / (course.sweeps / 2.0);
      if (course.visits > newton_visits() / 16)
        visits_left = pass.visits * std::log(course.least_gap / goal) / rate;
      course.earlier_gap = course.least_gap;
    }
    course.gives_up =
        !std::isfinite(pass.gap + course.dual) || std::max(course.visits / 2, visits_left) > newton_visits();
    return solution.gap > std::max(goal, course.round_goal) && pass.steps > 0 && !course.gives_up &&
           !stops(solution);
  }

  bool needs_round(int lane) {
    Course& course = courses_[lane];
    Solution& solution = solutions_[lane];
    const Tally<double>& pass = course.pass;
    sweeper_.save_weights(lane, solution);
    const double norm = dot(solution.weights, solution.weights);
    solution.primal = (norm / 2) + pass.loss;
    // Each f is off by about a roundoff of ‖w‖‖x‖, and each row's loss by one of its own size.
    const double lag = sweeper_.lag(lane);
    const double error =
        2 * roundoff<float> *
        std::sqrt(norm + square(lag) + (square(solution.weights.back()) * geometry_.shift_norm));
    const bool is_free = geometry_.has_free_intercept;
    const double rounding =
        is_free ? error * std::sqrt(geometry_.mean_norm)
                : (error * (pass.exposure + (error * pass.stiffness))) + (2 * roundoff<float> * pass.loss);
    course.least_gap = gap_of(lane);
    solution.gap = std::max(course.least_gap, 0.0) + (is_free ? 0 : square(lag) / 2) + rounding;
    course.dual = solution.primal - solution.gap;
    course.visits += pass.visits;
    course.round_goal = std::max(tuning_.check_share * solution.gap, rounding / 2);
    const bool proven = solution.gap <= goal_.tol * scale(lane) && !cut_short_;
    if (proven) solution.status = Status::optimal;
    solution.single = std::isfinite(solution.gap + norm) && (proven || stops(solution));
    if (!solution.single && !course.gives_up && solution.gap > 2 * rounding) return true;
    if (keeps_multipliers_ || !solution.single) sweeper_.save_multipliers(lane, solution);
    return false;
  }

  const Context& context_;
  const Tuning::Coordinates& tuning_;
  const Design& design_;
  const Geometry& geometry_;
  std::span<const LinearProblem> problems_;
  Goal goal_;
  bool keeps_multipliers_;
  std::span<Solution> solutions_;
  Sweeper sweeper_;
  /// Whether time ran out within a pass.
  bool cut_short_ = false;
  int block_rows_;
  std::vector<int> blocks_;
  std::array<Course, lane_count> courses_;
  Lanes margins_ = simd::splat(static_cast<float>(infinity));
};

}  // namespace

Task measure_geometry(const Context& context, const Design& design, Geometry& geometry) {
  const Tuning::Coordinates& tuning = context.tuning.coordinates;
  Budget& budget = context.budget;
  std::vector<double> values(design.rows(), 1);
  std::vector<double>& axis = geometry.axis;
  axis.resize(design.width());
  axis.back() = 1;
  if (!geometry.has_free_intercept) {
    const std::vector<int> sample =
        sample_of(sequence(design.rows()), context.tuning.newton.least_sample_rows);
    co_await read_rows(design, {.examples = sample, .coef = values.data(), .sum = axis}, budget);
    const double length = std::sqrt(dot(axis, axis));
    for (double& component : axis) component /= length;
    co_await read_rows(design, {.x = axis, .products = values.data()}, budget);
  }
  geometry.along_axis.assign(values.begin(), values.end());

  if (!design.shift.empty()) {
    std::vector<double> shift = design.shift;
    shift.push_back(0);
    geometry.shift_norm = dot(shift, shift);
    co_await read_rows(design, {.x = shift, .products = values.data()}, budget);
    geometry.along_shift.assign(values.begin(), values.end());
  }
  double along = 0;
  double across = 0;
  geometry.norms.resize(design.rows());
  for (int row = 0; row < design.rows(); ++row) {
    const double shifted = design.shift.empty() ? 0 : (2 * values[row]) - geometry.shift_norm;
    const double on_axis = square(geometry.along_axis[row]);
    geometry.norms[row] = std::max(0.0, stored_norm(design, row) + shifted + 1 - on_axis);
    along += on_axis;
    across += geometry.norms[row];
    co_await budget.spend(row_work(design.stored));
  }
  geometry.mean_norm = across / design.rows();
  const double response = std::min(1.0, tuning.axis_response_rows / design.rows());
  geometry.damping = geometry.has_free_intercept
                         ? std::max(tuning.axis_share, response) * geometry.mean_norm
                         : std::clamp(tuning.axis_share * across / along, response, 1.0);
  for (int row = 0; row < design.rows(); ++row)
    geometry.norms[row] += geometry.damping * square(geometry.along_axis[row]);
}

Task descend(const Context& context, const Design& design, const Geometry& geometry,
             std::span<const LinearProblem> problems, Goal goal, bool keeps_multipliers,
             std::span<Solution> solutions) {
  CoordinateDescent descent(context, design, geometry, problems, goal, keeps_multipliers, solutions);
  co_await descent.run();
}

}  // namespace widemargin::primal
