// The exact machines of some pairs of classes, along a path of penalties.
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "dual/solver.h"
#include "dual/work.h"
#include "kernel/evaluator.h"
#include "training/pairs_fit.h"
#include "training/twins.h"

namespace widemargin {
namespace {

/// Many roundings of a double.
constexpr double least_norm_share = 1e-11;

Failure not_separable(const Solution& solution, int rows) {
  Failure failure{.code = FailureCode::not_separable, .witness = std::vector<double>(rows)};
  const Expansion& terms = solution.terms;
  for (int s = 0; s < count(terms.support); ++s) failure.witness[terms.support[s]] = std::abs(terms.coef[s]);
  failure.distance = std::sqrt(std::max(solution.norm_squared, 0.0));
  return failure;
}

bool is_finite(const Machine& machine) {
  return std::isfinite(machine.intercept + machine.norm_squared + machine.dual_objective +
                       machine.primal_objective);
}

/// One pair, from penalty to penalty.
class PairFit {
 public:
  /// There is a block for each class. `start` need not be feasible.
  PairFit(const FitContext& context, ClassPair pair, std::span<Block> blocks, Expansion start)
      : context_(context),
        pair_(pair),
        solver_(pair.later == pair.earlier ? std::vector{&blocks[pair.later]}
                                           : std::vector{&blocks[pair.earlier], &blocks[pair.later]}),
        machine_{std::move(start)} {}

  /// Fits the next penalty, starting from the last machine. It ends with a machine or a failure.
  Task fit(Penalty penalty) {
    const PairFormulation formulation(context_.spec, context_.set, pair_, penalty);
    Solution solution;
    Run& run = run_.emplace(context_, context_.spec.max_iterations);
    const double ratio = penalty.C / machine_.penalty.C;
    PosedProblem problem = formulation.pose(machine_, ratio > 0 && ratio < most_scale_ ? ratio : 1);
    // Posing, and reading the solution, each take a while on millions of rows.
    const double sweep = work::sweep(problem.size());
    co_await run.budget.spend(sweep);
    co_await solver_.solve(std::move(problem), run, solution);
    co_await run.budget.spend(sweep);

    failure_.reset();
    if (solution.verdict == Verdict::not_separable) {
      failure_ = not_separable(solution, count(context_.set.weights()));
    } else if (solution.verdict == Verdict::overflow || solution.verdict == Verdict::unresolved) {
      failure_ = {.code = solution.verdict == Verdict::overflow ? FailureCode::overflow
                                                                : FailureCode::unresolved};
    } else if (Machine machine = formulation.read(solution); is_finite(machine)) {
      machine.iterations = run.stopping.iterations();
      if (solution.verdict == Verdict::iteration_limit) machine.status = Status::iteration_limit;
      if (solution.verdict == Verdict::time_limit) machine.status = Status::time_limit;
      machine_ = std::move(machine);
      const double most_free = context_.tuning.plan.free_share * count(machine_.support);
      most_scale_ = solution.free[0] + solution.free[1] < most_free ? infinity : 1;
      co_await run.budget.spend(sweep);
      if (context_.spec.held_out.empty() && machine_.status == Status::optimal)
        co_await check_norm(solution.precise);
    } else {
      failure_ = {.code = FailureCode::overflow};
    }
  }

  /// Its intercept is in the set's frame.
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }

  /// That of the penalty in hand, or else of the last one.
  [[nodiscard]] Progress progress() const {
    if (!run_) return {};
    return {run_->progress.fraction(), run_->stopping.iterations(), run_->progress.violation()};
  }

 private:
  /// Marks a ‖w‖² that rounding may have spoilt or, if the model will have no rows to mend it from, mends it.
  Task check_norm(bool precise) {
    const Space& space = context_.space;
    if (space.kernel() == KernelName::linear && !machine_.weights.empty()) co_return;
    // The fit takes Kβ from the gradient, where it is rounded beside p: 1 for classes, and y for regression.
    double beside_linear = 0;
    for (int s = 0; s < count(machine_.support); ++s) {
      const double p =
          context_.spec.targets.empty()
              ? 0
              : 1 + std::abs(context_.spec.targets[machine_.support[s]]) + std::abs(machine_.intercept);
      beside_linear += std::abs(machine_.coef[s]) * p;
    }
    if (machine_.norm_squared > least_norm_share * beside_linear &&
        norm_is_resolved(space, machine_, precise, machine_.norm_squared))
      co_return;
    context_.paths.record(Path::unresolved_norm);
    machine_.norm_is_resolved = space.kernel() == KernelName::precomputed;
    if (!machine_.norm_is_resolved) co_return;
    co_await measure_norm(space, machine_, machine_.norm_squared, context_.budget);
    machine_.norm_squared = std::max(machine_.norm_squared, 0.0);
  }

  FitContext context_;
  ClassPair pair_;
  Solver solver_;
  std::optional<Run> run_;
  Machine machine_;
  /// Multipliers follow C down, and up too if many are at their bounds. A caller's start stays as it is.
  double most_scale_ = 0;
  std::optional<Failure> failure_;
};

class ExactFit final : public PairsFit {
 public:
  explicit ExactFit(const FitContext& given) : given_(given) {}

  Task run(std::span<const Penalty> path, std::span<const int> wanted, std::span<Outcome> outcomes) override {
    co_await twins_.find(given_);
    for (const std::vector<int>& rows : context_.set.classes()) blocks_.emplace_back(rows);
    problems_ = std::max(1.0, static_cast<double>(count(wanted)) * count(path));
    for (const int number : wanted) {
      const ClassPair pair = pairs_[number];
      // Pairs ascend, so no later one needs a class before this one's first.
      if (pair.earlier > 0) blocks_[pair.earlier - 1].release();
      Expansion start =
          number < count(context_.spec.warm_start) ? context_.spec.warm_start[number] : Expansion{};
      twins_.gather(start);
      PairFit fit(context_, pair, blocks_, std::move(start));
      for (int entry = 0; entry < count(path); ++entry, ++ended_) {
        Outcome& outcome = outcomes[entry];
        if (outcome.failure) continue;
        if (!is_present(context_.set, pair) || !allows(context_.spec, context_.set, pair, path[entry])) {
          outcome.machines.push_back(context_.stand_in(pair));
          continue;
        }
        running_ = &fit;
        co_await fit.fit(path[entry]);
        running_ = nullptr;
        iterations_ += fit.progress().iterations;
        std::optional<Failure> failure = fit.failure();
        if (!failure) {
          violation_ = std::max(violation_, fit.machine().violation);
          Machine& machine = outcome.machines.emplace_back(fit.machine());
          twins_.spread(machine, context_.spec.formulation == Formulation::one_class ? 1 : machine.penalty.C);
        } else if (context_.spec.is_calibrating()) {
          outcome.machines.push_back(context_.stand_in(pair));
        } else {
          failure->pair = number;
          outcome = {.failure = std::move(failure)};
        }
      }
    }
    if (context_.spec.formulation != Formulation::nu_svc || !context_.spec.held_out.empty()) co_return;
    const Tuning::ThinMargin& thin = context_.tuning.thin_margin;
    for (int entry = 0; entry < count(path); ++entry) {
      std::optional<Failure>& failure = outcomes[entry].failure;
      for (const double distance : {thin.clear_distance, thin.least_distance}) {
        if (failure && failure->code == FailureCode::not_separable && failure->limit == 0)
          co_await find_nu(path[entry].nu, distance, failure->limit);
      }
    }
  }

  [[nodiscard]] Progress progress() const override {
    const Progress running = running_ == nullptr ? Progress{.violation = violation_} : running_->progress();
    return {(ended_ + running.fraction) / problems_, iterations_ + running.iterations, running.violation};
  }

 private:
  /// Bisects for the least round ν above `nu` that keeps all hulls this far apart. Raising ν only parts them.
  Task find_nu(double nu, double distance, double& found) {
    TrainingSpec strict{
        .formulation = Formulation::nu_svc, .tol = context_.spec.tol, .tuning = context_.tuning};
    strict.tuning.thin_margin.least_distance = distance;
    double largest = 1;
    for (const ClassPair pair : pairs_) largest = std::min(largest, largest_nu(context_.set, pair));
    double scale = 100;
    while (largest * scale < 10) scale *= 10;
    const auto nu_at = [=](int step) { return std::min(step / scale, largest); };
    const int end = static_cast<int>(std::ceil(largest * scale)) + 1;
    int least = static_cast<int>(nu * scale) + 1;
    for (const ClassPair pair : pairs_) {
      PairFit fit({context_, strict, context_.set}, pair, blocks_, {});
      // Most pairs need no more than those before, so that is tried first.
      for (int step = least, works = end; least < works; step = (least + works) / 2) {
        co_await fit.fit({.nu = nu_at(step)});
        fit.failure() ? least = step + 1 : works = step;
      }
    }
    if (least < end && !context_.budget.expired()) found = nu_at(least);
  }

  FitContext given_;
  Twins twins_;
  FitContext context_{given_, given_.spec, twins_.merged()};
  std::vector<ClassPair> pairs_ = class_pairs(given_.spec.class_count);
  std::vector<Block> blocks_;
  double problems_ = 1;
  /// The problems that have ended, their steps and their worst violation.
  int ended_ = 0;
  double iterations_ = 0;
  double violation_ = 0;
  const PairFit* running_ = nullptr;
};

}  // namespace

std::unique_ptr<PairsFit> PairsFit::exact(const FitContext& context) {
  return std::make_unique<ExactFit>(context);
}

}  // namespace widemargin
