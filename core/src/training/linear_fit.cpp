// A whole fit of LinearSVC or LinearSVR: prepare the rows, fit a few machines at a time along the path, prune
// them to any budget of weights, and evaluate any held-out rows.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "primal/design.h"
#include "primal/linear_solver.h"
#include "support/dense.h"
#include "training/fit.h"
#include "training/pruning.h"
#include "training/training_set.h"

namespace widemargin {
namespace {

/// The score of a class that has no training row.
constexpr double never = std::numeric_limits<double>::lowest();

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
    const int problems = std::max(1, count(wanted_) * count(spec_.path) * (prunes() ? 2 : 1));
    progress.fraction = std::min(1.0, progress.fraction / problems);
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
    for (int step = 0; prunes() && step < count(spec_.path); ++step) co_await prune(step);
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
    const std::vector<int> rows = weights.empty() ? sequence(spec.X.rows) : nonzero_places(weights);
    class_totals_.resize(std::max(spec.class_count, 1));
    for (const int row : rows) class_totals_[spec.class_of(row)] += weighted ? weights[row] : 1;
    if (spec.linear.tags.empty()) result_.class_weight = class_factors(spec, class_totals_);
    for (int tag = 0; tag < count(spec.linear.tags); ++tag)
      result_.class_weight.push_back(factors_of(tag)[1] / factors_of(tag)[0]);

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

    weights = weighted ? picked(weights, rows) : std::vector<double>();
    if (count(rows) < spec.X.rows) spec.targets = picked(spec.targets, rows);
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
        co_await record(machines[k], step, solution, prunes() ? nullptr : &held_out_);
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

  /// Keeps the weights that matter most, and fits each machine again on its own. Rows of unit length change
  /// whenever a column loses its last weight, so that is repeated until none does.
  Task prune(int step) {
    Outcome& outcome = result_.outcomes[step];
    const bool unit_rows = spec_.linear.unit_rows;
    const int most =
        std::min(spec_.linear.max_weights, static_cast<double>(design_.width()) * machine_count());
    ColumnStatistics statistics;
    const std::vector<double> weights =
        spec_.sample_weight.empty() ? std::vector(design_.rows(), 1.0) : spec_.sample_weight;
    co_await statistics.measure(design_.stored, sequence(design_.rows()), weights, budget_);
    std::vector<double> curvatures(design_.width() - 1);
    for (int c = 0; c < count(curvatures); ++c)
      curvatures[c] = 1 + (2 * spec_.path[step].C * statistics.scatter(c));

    primal::Design shared;
    primal::Design held_out;
    for (int before = design_.width() - 1, round = 0; !outcome.failure; ++round) {
      const std::vector<std::vector<int>> kept = salient_columns(outcome.machines, curvatures, most);
      std::vector<int> holders(curvatures.size());
      for (const std::vector<int>& own : kept)
        for (const int column : own) ++holders[column];
      const std::vector<int> used = nonzero_places(holders);
      const int weight_count = std::accumulate(holders.begin(), holders.end(), 0);
      if ((round > 0 || weight_count < most) && (!unit_rows || count(used) == before)) break;
      before = count(used);
      co_await narrow(design_, used, false, unit_rows, shared, budget_);
      if (held_out_.rows() > 0) co_await narrow(held_out_, used, false, unit_rows, held_out, budget_);
      const std::vector<Machine> earlier = std::exchange(outcome.machines, {});
      for (int m = 0; m < count(kept); ++m) co_await refit(m, step, shared, kept[m], earlier[m].iterations);
    }
    if (held_out_.rows() == 0) co_return;
    for (int m = 0; m < count(outcome.machines); ++m) {
      Machine& machine = outcome.machines[m];
      machine.widen_weights();
      machine.weights.push_back(machine.intercept);
      co_await evaluate(m, step, machine.weights, held_out.rows() > 0 ? held_out : held_out_);
    }
    outcome.machines.clear();
  }

  Task refit(int machine, int step, const primal::Design& shared, std::span<const int> columns,
             double iterations) {
    primal::Design own;
    co_await narrow(shared, columns, true, false, own, budget_);
    primal::LinearSolver solver(context_, own, spec_.linear.l1, goal_, false);
    primal::LinearProblem problem = pose(machine, spec_.path[step]);
    // Under balanced weights a constant would be 0, and rounding would give its tag to every row or to none.
    if (columns.empty()) problem.positive_cost = problem.cost = spec_.path[step].C;
    primal::Solution solution;
    co_await solver.solve({&problem, 1}, {&solution, 1});
    const std::vector<double> packed = std::exchange(solution.weights, std::vector<double>(shared.width()));
    for (int k = 0; k < count(packed); ++k)
      solution.weights[k < count(columns) ? columns[k] : shared.width() - 1] = packed[k];
    // On rows of length 1, single precision changes f by far less than any `tol`, and it halves the file.
    solution.single =
        solution.single || (spec_.linear.unit_rows && spec_.tol >= spec_.tuning.linear.rounded_tol);
    if (solution.status == Status::optimal) solution.status = Status::approximate;
    co_await record(machine, step, solution, nullptr, iterations);
  }

  [[nodiscard]] bool prunes() const { return spec_.linear.max_weights < infinity; }
  [[nodiscard]] bool is_one_vs_rest() const { return spec_.class_count > 2 || !spec_.linear.tags.empty(); }
  [[nodiscard]] int machine_count() const {
    if (!spec_.linear.tags.empty()) return count(spec_.linear.tags);
    return is_one_vs_rest() ? spec_.class_count : 1;
  }

  /// The factors on a machine's negative and positive rows. As in scikit-learn and LIBLINEAR, "the rest" of
  /// several classes has none. A tag and its absence are two classes.
  [[nodiscard]] std::vector<double> factors_of(int machine) const {
    if (!is_one_vs_rest()) return result_.class_weight;
    if (spec_.linear.tags.empty()) return {1, result_.class_weight[machine]};
    if (!spec_.balanced) return {1, spec_.class_weight.empty() ? 1 : spec_.class_weight[machine]};
    std::array<double, 2> totals{};
    const std::vector<int> positive = positive_classes(machine);
    for (int c = 0; c < count(positive); ++c) totals[positive[c]] += class_totals_[c];
    return class_factors(spec_, totals);
  }

  [[nodiscard]] std::vector<int> positive_classes(int machine) const {
    std::vector<int> positive(spec_.class_count);
    if (spec_.linear.tags.empty()) {
      positive[is_one_vs_rest() ? machine : 1] = 1;
    } else {
      for (const int c : spec_.linear.tags[machine]) positive[c] = 1;
    }
    return positive;
  }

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
    const std::vector<double> factors = factors_of(machine);
    problem.positive = positive_classes(machine);
    problem.positive_cost = penalty.C * factors[1];
    problem.cost *= factors[0];
    return problem;
  }

  /// Evaluates the `held_out` rows if there are any, and otherwise keeps the machine.
  Task record(int machine, int step, const primal::Solution& solution, const primal::Design* held_out,
              double earlier_iterations = 0) {
    ended_ = {ended_.fraction + 1, ended_.iterations + solution.iterations,
              std::max(ended_.violation, violation_of(solution))};
    Outcome& outcome = result_.outcomes[step];
    const bool evaluates = held_out != nullptr && held_out->rows() > 0;
    if (outcome.failure) co_return;
    if (solution.unresolved && !(evaluates && spec_.is_calibrating())) {
      const FailureCode code = std::isfinite(solution.gap) ? FailureCode::unresolved : FailureCode::overflow;
      outcome = {.failure = Failure{.code = code, .pair = machine}};
      co_return;
    }
    if (evaluates) {
      co_await evaluate(machine, step, solution.unresolved ? std::span<const double>() : solution.weights,
                        *held_out);
    } else {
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
      fitted.iterations = earlier_iterations + solution.iterations;
      fitted.violation = violation_of(solution);
      fitted.primal_objective = solution.primal;
      fitted.dual_objective = solution.primal - solution.gap;
      budget_.charge(8.0 * design_.width());
    }
  }

  /// Without `weights`, the machine has no values.
  Task evaluate(int machine, int step, std::span<const double> weights, const primal::Design& held_out) {
    Outcome& outcome = result_.outcomes[step];
    const int rows = held_out.rows();
    std::vector<double> values(rows, spec_.is_calibrating() ? not_a_number : never);
    const std::vector<int> all = sequence(rows);
    primal::RowFeatures features(held_out);
    primal::Features::Pass pass{.examples = all, .x = weights, .products = values.data(), .may_stop = false};
    const bool has_rows = !spec_.linear.tags.empty() || class_totals_[machine] > 0;
    if (!weights.empty() && has_rows) co_await features.run(std::move(pass), budget_);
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
      outcome.held_out.resize(static_cast<std::size_t>(rows) * machine_count());
      for (int row = 0; row < rows; ++row) outcome.held_out[(row * machine_count()) + machine] = values[row];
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
  std::vector<int> wanted_ = spec_.pairs ? *spec_.pairs : sequence(machine_count());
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
