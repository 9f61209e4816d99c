#include "training/pair_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/norm.h"
#include "solver/work.h"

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

}  // namespace

PairFit::PairFit(const TrainingSpec& spec, const TrainingSet& set, ClassPair pair, const Resources& resources,
                 std::vector<Block*> blocks, Expansion start)
    : spec_(&spec),
      set_(&set),
      pair_(pair),
      resources_(resources),
      solver_(std::move(blocks), spec.path.size() > 1),
      machine_{std::move(start)} {}

Progress PairFit::progress() const {
  if (!run_) return {};
  return {run_->progress.fraction(), run_->stopping.iterations(), run_->progress.violation()};
}

double PairFit::start_scale(Penalty penalty) const {
  const double ratio = penalty.C / machine_.penalty.C;
  if (!fitted_ || !std::isfinite(ratio) || ratio == 0) return 1;
  int bounded = 0;
  for (int s = 0; s < count(machine_.support); ++s) {
    bounded += static_cast<int>(std::abs(machine_.coef[s]) >=
                                machine_.penalty.C * set_->weights()[machine_.support[s]]);
  }
  return ratio < 1 || bounded > spec_->tuning.plan.growing_share * count(machine_.support) ? ratio : 1;
}

Task PairFit::check_norm(bool precise) {
  const Space& space = set_->space();
  if (space.kernel() == KernelName::linear && !machine_.weights.empty()) co_return;
  // The fit takes Kβ from the gradient, where it is rounded beside p: 1 for classes, and y for regression.
  double beside_linear = 0;
  for (int s = 0; s < count(machine_.support); ++s) {
    const double p = spec_->targets.empty()
                         ? 0
                         : 1 + std::abs(spec_->targets[machine_.support[s]]) + std::abs(machine_.intercept);
    beside_linear += std::abs(machine_.coef[s]) * p;
  }
  if (machine_.norm_squared > least_norm_share * beside_linear &&
      norm_is_resolved(space, machine_, precise, machine_.norm_squared))
    co_return;
  resources_.paths.record(Path::unresolved_norm);
  machine_.norm_is_resolved = space.kernel() == KernelName::precomputed;
  if (!machine_.norm_is_resolved) co_return;
  co_await measure_norm(space, machine_, machine_.norm_squared, resources_.budget);
  machine_.norm_squared = std::max(machine_.norm_squared, 0.0);
}

Task PairFit::find_least_nu(double& nu) {
  const Tuning::ThinMargin& tuning = spec_->tuning.thin_margin;
  const Space& space = set_->space();
  const bool is_linear = space.kernel() == KernelName::linear &&
                         space.points().matrix.columns <= spec_->tuning.newton.most_columns;
  const double C = (is_linear ? tuning.linear_probing_c : tuning.probing_c) / space.spread();
  if (!std::isfinite(C)) co_return;
  PosedProblem problem = PairFormulation(*spec_, *set_, pair_, {.C = C}).pose_textbook();
  problem.goal.tol = tuning.probing_tol;
  Run run(resources_, spec_->max_iterations);
  Solution solution;
  solver_.forget_precision();
  co_await solver_.solve(std::move(problem), run, solution);
  if (solution.verdict != Verdict::optimal) co_return;
  nu = -solution.linear_term / (C * (set_->class_total(pair_.earlier) + set_->class_total(pair_.later)));
  // With every row of a class at its bound, w may be zero, and then no ν has a margin.
  if (!(nu < (1 - tuning.probing_tol / 10) * largest_nu(*set_, pair_))) nu = 0;
}

Task PairFit::fit(Penalty penalty) {
  const PairFormulation formulation(*spec_, *set_, pair_, penalty);
  Solution solution;
  Run& run = run_.emplace(resources_, spec_->max_iterations);
  PosedProblem problem = formulation.pose(machine_, start_scale(penalty));
  // Posing, and reading the solution, each take a while on millions of rows.
  const double sweep = work::sweep(problem.size());
  run.budget.charge(sweep);
  co_await run.budget;
  co_await solver_.solve(std::move(problem), run, solution);
  run.budget.charge(sweep);
  co_await run.budget;

  failure_.reset();
  if (solution.verdict == Verdict::not_separable) {
    failure_ = not_separable(solution, count(set_->weights()));
    if (spec_->formulation == Formulation::nu_svc && spec_->held_out.empty())
      co_await find_least_nu(failure_->limit);
  } else if (solution.verdict == Verdict::overflow || solution.verdict == Verdict::unresolved) {
    failure_ = {.code =
                    solution.verdict == Verdict::overflow ? FailureCode::overflow : FailureCode::unresolved};
  } else if (Machine machine = formulation.read(solution); is_finite(machine)) {
    machine.iterations = run.stopping.iterations();
    if (solution.verdict == Verdict::iteration_limit) machine.status = Status::iteration_limit;
    if (solution.verdict == Verdict::time_limit) machine.status = Status::time_limit;
    machine_ = std::move(machine);
    fitted_ = true;
    run.budget.charge(sweep);
    co_await run.budget;
    if (spec_->held_out.empty() && machine_.status == Status::optimal) co_await check_norm(solution.precise);
  } else {
    failure_ = {.code = FailureCode::overflow};
  }
}

}  // namespace widemargin
