// A whole fit of LinearSVC or LinearSVR: prepare the rows, fit a few machines at a time along the path, and
// evaluate any held-out rows.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "primal/design.h"
#include "primal/linear_solver.h"
#include "support/dense.h"
#include "training/fit.h"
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

  [[nodiscard]] Progress progress() const override {
    Progress progress = ended_;
    for (const primal::Solution& solution : running_) {
      progress.iterations += solution.iterations;
      progress.fraction += solution.fraction;
      if (solution.fraction > 0) progress.violation = std::max(progress.violation, violation_of(solution));
    }
    progress.fraction /= std::max(1, count(wanted_) * count(spec_.path));
    return progress;
  }

 private:
  Task train() override {
    result_.gamma = 1;
    result_.outcomes.resize(spec_.path.size());
    co_await prepare();
    if (design_.rows() == 0) co_return;
    const int batch = solver_.batch_size();
    for (int first = 0; first < count(wanted_); first += batch)
      co_await fit_batch(std::span(wanted_).subspan(first, std::min(batch, count(wanted_) - first)));
  }

  /// Leaves the design empty if there is nothing to fit.
  Task prepare() {
    TrainingSpec& spec = spec_;
    Budget& budget = budget_;
    std::vector<double>& weights = spec.sample_weight;
    const bool weighted = !weights.empty();
    // A default grid fits no machine, and is laid out in the default gamma.
    const bool measures = spec.scaling != ScalingRule::none || wanted_.empty();
    if (!spec.held_out.empty() || measures) weights = training_weights(spec);
    std::vector<int> rows = sequence(spec.X.rows);
    if (!weights.empty()) std::erase_if(rows, [&weights](int row) { return weights[row] == 0; });
    class_totals_.resize(std::max(spec.class_count, 1));
    for (const int row : rows) class_totals_[spec.class_of(row)] += weighted ? weights[row] : 1;
    result_.class_weight = class_factors(spec, class_totals_);

    std::optional<Failure> refusal;
    const int present = count(class_totals_) - std::count(class_totals_.begin(), class_totals_.end(), 0.0);
    if (present < std::min(count(class_totals_), 2)) {
      if (spec.is_calibrating()) co_return;
      refusal = {.code = FailureCode::single_class};
    } else if (measures) {
      ColumnStatistics statistics;
      co_await statistics.measure(spec.X, rows, weights, budget);
      result_.scaling = statistics.scaling(spec.scaling);
      if (wanted_.empty()) result_.gamma = statistics.gamma(result_.scaling);
      if (!std::ranges::all_of(result_.scaling.factor, [](double factor) { return std::isfinite(factor); }))
        refusal = {.code = FailureCode::overflow};
    }
    for (Outcome& outcome : result_.outcomes) outcome.failure = refusal;
    if (refusal || wanted_.empty()) co_return;

    if (!weighted) weights = std::vector<double>();
    keep(weights, rows);
    keep(spec.targets, rows);
    const Tuning::Linear& tuning = spec.tuning.linear;
    const double largest_cost = std::ranges::max(spec.path, {}, &Penalty::C).C;
    const bool may_round =
        static_cast<double>(count(rows)) * spec.X.columns >= tuning.rounded_cells &&
        spec.tol >= tuning.rounded_tol * (spec.linear.squared_loss ? 1 : std::max(1.0, 10 * largest_cost));
    const bool scaled = spec.scaling != ScalingRule::none;
    const bool single = !scaled && !spec.X.singles.empty();
    if (!spec.held_out.empty())
      co_await held_out_.prepare(spec.X, nullptr, spec.held_out, result_.scaling, single, context_);
    co_await design_.prepare(spec.X, &spec.X, rows, result_.scaling, single || (scaled && may_round),
                             context_);
    spec.X = {};
  }

  Task fit_batch(std::span<const int> machines) {
    running_.resize(machines.size());
    for (int k = 0; k < count(machines); ++k) {
      if (machines[k] >= count(spec_.warm_start)) continue;
      Expansion& start = spec_.warm_start[machines[k]];
      if (!start.has_weights()) continue;
      start.widen_weights();
      running_[k].weights = std::move(start.weights);
      running_[k].weights.push_back(start.intercept);
    }
    std::vector<primal::LinearProblem> problems(machines.size());
    for (int step = 0; step < count(spec_.path); ++step) {
      const Penalty& penalty = spec_.path[step];
      for (int k = 0; k < count(machines); ++k) problems[k] = pose(machines[k], penalty);
      if (!result_.outcomes[step].failure) co_await solver_.solve(problems, running_);
      // β stays feasible only while C does not fall.
      const bool rises = step + 1 < count(spec_.path) && spec_.path[step + 1].C >= penalty.C;
      for (int k = 0; k < count(machines); ++k) {
        primal::Solution& solution = running_[k];
        co_await record(machines[k], step, solution);
        ended_ = {ended_.fraction + 1, ended_.iterations + solution.iterations,
                  std::max(ended_.violation, violation_of(solution))};
        if (!rises) solution.multipliers = {};
        solution = solution.unresolved ? primal::Solution{}
                                       : primal::Solution{.weights = std::move(solution.weights),
                                                          .multipliers = std::move(solution.multipliers),
                                                          .primal = solution.primal,
                                                          .gap = solution.gap};
      }
    }
    running_.clear();
  }

  [[nodiscard]] bool is_one_vs_rest() const { return spec_.class_count > 2; }

  /// As in scikit-learn and LIBLINEAR, "the rest" of several classes has no class weight.
  [[nodiscard]] primal::LinearProblem pose(int machine, const Penalty& penalty) const {
    primal::LinearProblem problem{
        .targets = spec_.targets,
        .weights = spec_.sample_weight,
        .cost = penalty.C,
        .shape = {.two_sided = spec_.class_count == 0, .squared = spec_.linear.squared_loss}};
    if (spec_.class_count == 0) {
      problem.shape.epsilon = penalty.epsilon;
      return problem;
    }
    problem.positive = is_one_vs_rest() ? machine : 1;
    problem.positive_cost = penalty.C * result_.class_weight[problem.positive];
    if (!is_one_vs_rest()) problem.cost *= result_.class_weight[0];
    return problem;
  }

  Task record(int machine, int step, const primal::Solution& solution) {
    Outcome& outcome = result_.outcomes[step];
    const int rows = held_out_.rows();
    const bool calibrating = spec_.is_calibrating();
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
        fitted.single_weights.assign(w.begin(), w.end());
      } else {
        fitted.weights.assign(w.begin(), w.end());
      }
      fitted.intercept = solution.weights.back();
      fitted.needs_double = !solution.single;
      fitted.norm_squared = dot(w, w);
      fitted.penalty = spec_.path[step];
      fitted.status = solution.status;
      fitted.iterations = solution.iterations;
      fitted.violation = violation_of(solution);
      fitted.primal_objective = solution.primal;
      fitted.dual_objective = solution.primal - solution.gap;
      budget_.charge(8.0 * design_.width());
      co_return;
    }

    std::vector<double> values(rows, calibrating ? std::numeric_limits<double>::quiet_NaN() : never);
    const std::vector<int> all = sequence(rows);
    primal::RowFeatures features(held_out_);
    primal::Features::Pass pass{
        .examples = all, .x = solution.weights, .products = values.data(), .may_stop = false};
    if (!solution.unresolved && class_totals_[machine] > 0) co_await features.run(std::move(pass), budget_);
    if (!is_one_vs_rest()) {
      for (int k = 0; k < rows; ++k) record_held_out(spec_, 0, {&values[k], 1}, outcome.held_out);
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
      for (int row = 0; row < rows; ++row)
        outcome.held_out[(row * spec_.class_count) + machine] = values[row];
    }
  }

  [[nodiscard]] double violation_of(const primal::Solution& solution) const {
    return solution.gap > 0 ? solution.gap / solution.scale(goal_) : 0;
  }

  Context context_{budget_, spec_.tuning, result_.paths};
  primal::Goal goal_{spec_.tol, spec_.max_iterations};
  primal::Design design_;
  primal::Design held_out_;
  primal::LinearSolver solver_{context_, design_, spec_.linear.l1, goal_, spec_.path.size() > 1};
  std::vector<int> wanted_ = spec_.pairs ? *spec_.pairs : sequence(is_one_vs_rest() ? spec_.class_count : 1);
  /// The weight of each class's rows, before `class_weight`.
  std::vector<double> class_totals_;
  /// For each step, the largest f of each held-out row so far, where only the winning class is wanted.
  std::vector<std::vector<double>> leading_{spec_.path.size()};
  std::vector<primal::Solution> running_;
  /// Its fraction counts the problems that have ended.
  Progress ended_;
};

}  // namespace

std::unique_ptr<Trainer> Trainer::of_linear_machines(TrainingSpec spec) {
  return std::make_unique<LinearFit>(std::move(spec));
}

}  // namespace widemargin
