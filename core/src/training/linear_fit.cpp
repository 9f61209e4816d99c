// A whole fit of LinearSVC or LinearSVR: prepare the rows, fit a few machines at a time along the path, and
// evaluate any held-out rows.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linear/products.h"
#include "linear/solve.h"
#include "prediction/scores.h"
#include "support/dense.h"
#include "training/fit.h"
#include "training/statistics.h"
#include "training/training_set.h"

namespace widemargin {
namespace {

/// The score of a class that has no training row.
constexpr double never = std::numeric_limits<double>::lowest();

/// Keeps the values at `rows`, which ascend.
void keep(std::vector<double>& values, std::span<const int> rows) {
  if (values.size() <= rows.size()) return;
  for (int k = 0; k < count(rows); ++k) values[k] = values[rows[k]];
  values.resize(rows.size());
}

class LinearFit final : public Fit {
 public:
  using Fit::Fit;
  ~LinearFit() override { abandon(); }

  [[nodiscard]] Progress progress() const override;

 private:
  Task train() override;
  Task prepare();
  Task fit_batch(std::span<const int> machines);
  [[nodiscard]] bool is_one_vs_rest() const { return spec_.class_count > 2; }
  [[nodiscard]] linear::Problem pose(int machine, const Penalty& penalty) const;
  Task record(int machine, int step, const linear::Solution& solution);
  void finish_held_out(std::vector<double>& values) const;

  linear::Design design_;
  linear::Design held_out_;
  linear::Context context_{
      &design_, &budget_, spec_.tol, spec_.max_iterations, spec_.linear.tuning, spec_.path.size() > 1};
  linear::Solver solver_{design_, context_};
  std::vector<int> wanted_ = spec_.pairs ? *spec_.pairs : sequence(is_one_vs_rest() ? spec_.class_count : 1);
  /// The weight of each class's rows, before `class_weight`.
  std::vector<double> class_totals_;
  /// For each step, the largest f of each held-out row so far, where only the winning class is wanted.
  std::vector<std::vector<double>> leading_{spec_.path.size()};
  std::vector<linear::Solution> running_;
  /// Its fraction counts the problems that have ended.
  Progress ended_;
};

Progress LinearFit::progress() const {
  Progress progress = ended_;
  for (const linear::Solution& solution : running_) {
    progress.iterations += solution.iterations;
    const bool is_telling = solution.iterations > 0 && solution.violation() > 0 && solution.violation() < 1;
    if (!is_telling) continue;
    progress.violation = std::max(progress.violation, solution.violation());
    progress.fraction += std::clamp(std::log(solution.violation()) / std::log(spec_.tol), 0.0, 1.0);
  }
  progress.fraction /= std::max(1, count(wanted_) * count(spec_.path));
  return progress;
}

Task LinearFit::train() {
  result_.gamma = 1;
  result_.outcomes.resize(spec_.path.size());
  co_await prepare();
  if (design_.rows() == 0) co_return;
  const int batch = solver_.batch_size(spec_.linear.l1);
  for (int first = 0; first < count(wanted_); first += batch)
    co_await fit_batch(std::span(wanted_).subspan(first, std::min(batch, count(wanted_) - first)));
  for (Outcome& outcome : result_.outcomes) finish_held_out(outcome.held_out);
  result_.linear_paths = context_.paths;
}

/// Leaves the design empty if there is nothing to fit.
Task LinearFit::prepare() {
  TrainingSpec& spec = spec_;
  Budget& budget = budget_;
  std::vector<double>& weights = spec.sample_weight;
  const bool weighted = !weights.empty();
  if (!spec.held_out.empty() || spec.scaling != ScalingRule::none) weights.resize(spec.X.rows, 1);
  for (const int row : spec.held_out) weights[row] = 0;
  std::vector<int> rows = sequence(spec.X.rows);
  if (!weights.empty()) std::erase_if(rows, [&weights](int row) { return weights[row] == 0; });
  class_totals_.resize(std::max(spec.class_count, 1));
  for (const int row : rows)
    class_totals_[spec.class_count == 0 ? 0 : static_cast<int>(spec.targets[row])] +=
        weighted ? weights[row] : 1;
  result_.class_weight = class_factors(spec, class_totals_);

  std::optional<Failure> refusal;
  const int present = count(class_totals_) - std::count(class_totals_.begin(), class_totals_.end(), 0.0);
  if (present < std::min(count(class_totals_), 2)) {
    // Calibration does without a fold that cannot be fitted.
    if (!spec.held_out.empty() && spec.held_out_values == HeldOutValues::pair_values) co_return;
    refusal = {.code = FailureCode::single_class};
  } else if (spec.scaling != ScalingRule::none) {
    ColumnStatistics statistics;
    co_await statistics.measure(spec.X, rows, weights, budget);
    result_.scaling = statistics.scaling(spec.scaling);
    if (!std::ranges::all_of(result_.scaling.factor, [](double factor) { return std::isfinite(factor); }))
      refusal = {.code = FailureCode::overflow};
  }
  for (Outcome& outcome : result_.outcomes) outcome.failure = refusal;
  if (refusal) co_return;

  if (!weighted) weights = std::vector<double>();
  keep(weights, rows);
  keep(spec.targets, rows);
  const linear::Tuning& tuning = context_.tuning;
  const double largest_cost = std::ranges::max(spec.path, {}, &Penalty::C).C;
  const bool may_round =
      static_cast<double>(count(rows)) * spec.X.columns >= tuning.rounded_cells &&
      spec.tol >= tuning.rounded_tol * (spec.linear.squared_loss ? 1 : std::max(1.0, 10 * largest_cost));
  if (!spec.held_out.empty())
    co_await held_out_.prepare(spec.X, spec.held_out, {&result_.scaling}, tuning, budget);
  co_await design_.prepare(spec.X, rows, {&result_.scaling, may_round, true}, tuning, budget);
  spec.X = {};
}

/// As in scikit-learn and LIBLINEAR, "the rest" of several classes has no class weight.
linear::Problem LinearFit::pose(int machine, const Penalty& penalty) const {
  linear::Problem problem{.targets = spec_.targets,
                          .weights = spec_.sample_weight,
                          .cost = penalty.C,
                          .squared = spec_.linear.squared_loss,
                          .l1 = spec_.linear.l1};
  if (spec_.class_count == 0) {
    problem.epsilon = penalty.epsilon;
    return problem;
  }
  problem.positive = is_one_vs_rest() ? machine : 1;
  problem.positive_cost = penalty.C * result_.class_weight[problem.positive];
  if (!is_one_vs_rest()) problem.cost *= result_.class_weight[0];
  return problem;
}

Task LinearFit::fit_batch(std::span<const int> machines) {
  running_.resize(machines.size());
  for (int k = 0; k < count(machines); ++k) {
    if (machines[k] >= count(spec_.warm_start)) continue;
    Expansion& start = spec_.warm_start[machines[k]];
    if (!start.has_weights()) continue;
    start.widen_weights();
    running_[k].weights = std::move(start.weights);
    running_[k].weights.push_back(start.intercept);
  }
  std::vector<linear::Problem> problems(machines.size());
  for (int step = 0; step < count(spec_.path); ++step) {
    const Penalty& penalty = spec_.path[step];
    for (int k = 0; k < count(machines); ++k) problems[k] = pose(machines[k], penalty);
    if (!result_.outcomes[step].failure) co_await solver_.solve(problems, running_);
    // β stays feasible only while C does not fall.
    const bool rises = step + 1 < count(spec_.path) && spec_.path[step + 1].C >= penalty.C;
    for (int k = 0; k < count(machines); ++k) {
      linear::Solution& solution = running_[k];
      co_await record(machines[k], step, solution);
      ended_ = {ended_.fraction + 1, ended_.iterations + solution.iterations,
                std::max(ended_.violation, solution.violation())};
      if (solution.unresolved) solution = {};
      if (!rises) solution.multipliers = {};
      solution.restart();
    }
  }
  running_.clear();
}

Task LinearFit::record(int machine, int step, const linear::Solution& solution) {
  Outcome& outcome = result_.outcomes[step];
  const int rows = held_out_.rows();
  const bool calibrating = rows > 0 && spec_.held_out_values == HeldOutValues::pair_values;
  if (outcome.failure) co_return;
  if (solution.unresolved && !calibrating) {
    const FailureCode code = std::isfinite(solution.gap) ? FailureCode::unresolved : FailureCode::overflow;
    outcome = {.failure = Failure{.code = code, .pair = machine}};
    co_return;
  }
  if (rows == 0) {
    Machine& fitted = outcome.machines.emplace_back();
    const auto w = std::span(solution.weights).first(design_.width() - 1);
    if (solution.single) {
      fitted.single_weights = linear::to_singles(w);
    } else {
      fitted.weights.assign(w.begin(), w.end());
    }
    fitted.intercept = solution.weights.back();
    fitted.needs_double = !solution.single;
    fitted.norm_squared = dot(w.data(), w.data(), count(w));
    fitted.penalty = spec_.path[step];
    fitted.status = solution.status;
    fitted.iterations = solution.iterations;
    fitted.violation = solution.violation();
    fitted.primal_objective = solution.primal;
    fitted.dual_objective = solution.primal - solution.gap;
    budget_.charge(8.0 * design_.width());
    co_return;
  }

  std::vector<double> values(rows, calibrating ? std::numeric_limits<double>::quiet_NaN() : never);
  const std::vector<int> all = sequence(rows);
  if (!solution.unresolved && class_totals_[machine] > 0)
    co_await held_out_.multiply(all, solution.weights, values, budget_);
  if (!is_one_vs_rest()) {
    outcome.held_out = std::move(values);
  } else if (spec_.held_out_values == HeldOutValues::predictions) {
    outcome.held_out.resize(rows);
    leading_[step].resize(rows, never);
    for (int row = 0; row < rows; ++row) {
      if (values[row] <= leading_[step][row]) continue;
      leading_[step][row] = values[row];
      outcome.held_out[row] = std::isfinite(values[row]) ? machine : values[row];
    }
  } else {
    outcome.held_out.resize(static_cast<std::size_t>(rows) * spec_.class_count);
    for (int row = 0; row < rows; ++row) outcome.held_out[(row * spec_.class_count) + machine] = values[row];
  }
}

/// Two classes have one f, which stands for a class or for two scores.
void LinearFit::finish_held_out(std::vector<double>& values) const {
  if (spec_.class_count != 2 || spec_.held_out_values == HeldOutValues::pair_values) return;
  for (const double f : std::exchange(values, {})) {
    std::array<double, 2> scores{};
    vote({&f, 1}, scores);
    if (spec_.held_out_values == HeldOutValues::predictions) {
      values.push_back(first_largest(scores));
    } else {
      values.insert(values.end(), scores.begin(), scores.end());
    }
  }
}

}  // namespace

std::unique_ptr<Trainer> Trainer::of_linear_machines(TrainingSpec spec) {
  return std::make_unique<LinearFit>(std::move(spec));
}

}  // namespace widemargin
