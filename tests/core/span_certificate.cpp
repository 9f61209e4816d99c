#include "span_certificate.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <vector>

#include "certificate.h"
#include "problems.h"

namespace widemargin::test {
namespace {

using Real = long double;

/// By Gram and Schmidt: each row's coordinates in the span of the differences between the support vectors.
Matrix coordinates(const TrainingSpec& spec, const TrainingResult& result, const std::vector<int>& support) {
  std::vector<std::vector<Real>> axes;
  for (std::size_t s = 1; s < support.size(); ++s) {
    const auto along = [&](const std::vector<Real>& axis) { return axis[support[s]] - axis[support[0]]; };
    std::vector<Real> axis(spec.X.rows);
    for (int row = 0; row < spec.X.rows; ++row) {
      axis[row] = kernel_value(spec, result, support[s], row) - kernel_value(spec, result, support[0], row);
      for (const std::vector<Real>& earlier : axes) axis[row] -= along(earlier) * earlier[row];
    }
    const Real length = std::sqrt(along(axis));
    for (Real& value : axis) value /= length;
    axes.push_back(axis);
  }
  if (axes.empty()) axes.emplace_back(spec.X.rows);
  Matrix matrix{.rows = spec.X.rows, .columns = static_cast<int>(axes.size())};
  for (int row = 0; row < spec.X.rows; ++row) {
    for (const std::vector<Real>& axis : axes)
      matrix.values.push_back(static_cast<double>(axis[row] - axis[0]));
  }
  return matrix;
}

/// One pair's rows as a problem of their own, with the weights that they had in the fit.
TrainingSpec pair_problem(const TrainingSpec& spec, const TrainingResult& result, int entry, int earlier,
                          int later) {
  TrainingSpec own{.targets = spec.targets,
                   .class_count = std::min(spec.class_count, 2),
                   .sample_weight = spec.sample_weight,
                   .formulation = spec.formulation,
                   .kernel = {.name = KernelName::linear},
                   .path = {spec.path[entry]},
                   .tol = spec.tol / 10};
  own.sample_weight.resize(spec.X.rows, 1);
  for (int row = 0; row < spec.X.rows && spec.class_count > 0; ++row) {
    const int label = static_cast<int>(spec.targets[row]);
    own.sample_weight[row] *= label == earlier || label == later ? result.class_weight[label] : 0;
    own.targets[row] = label == later ? 1 : 0;
  }
  return own;
}

/// ½‖w‖² + C Σ weight × loss, with f as the model predicts it.
Real objective(const TrainingSpec& spec, const TrainingResult& result, const TrainingSpec& own,
               const Machine& machine, const std::vector<double>& f) {
  Real total = 0;
  for (std::size_t a = 0; a < machine.support.size(); ++a) {
    const auto from_first = [&](int row) {
      return kernel_value(spec, result, machine.support[a], row) -
             kernel_value(spec, result, machine.support[0], row);
    };
    for (std::size_t b = 0; b < machine.support.size(); ++b)
      total += machine.coef[a] * (from_first(machine.support[b]) - from_first(machine.support[0])) *
               machine.coef[b] / 2;
  }
  const Penalty penalty = own.path.front();
  for (int row = 0; row < spec.X.rows; ++row) {
    const double y = own.targets[row];
    const double excess =
        spec.class_count > 0 ? 1 - (((2 * y) - 1) * f[row]) : std::abs(y - f[row]) - penalty.epsilon;
    total += penalty.C * own.sample_weight[row] * std::max(excess, 0.0);
  }
  return total;
}

}  // namespace

std::string span_faults(const TrainingSpec& spec, const TrainingResult& result, int entry) {
  std::ostringstream text;
  const auto expect_within = [&text](Real value, Real limit, const char* what) {
    if (!(value <= limit)) text << what << " is " << value << ", above " << limit << ". ";
  };
  TrainingResult chosen = result;
  chosen.outcomes = {result.outcomes[entry]};
  const std::vector<Machine>& machines = chosen.outcomes.front().machines;
  if (machines.empty()) return "There is no machine.";
  const std::vector<double> values = Predictor::of(model_of(spec, chosen))->decision_values(spec.X);
  std::set<int> vectors;
  for (int earlier = 0, later = 1, pair = 0; const Machine& machine : machines) {
    if (machine.status != Status::approximate) return "A machine is not approximate.";
    if (!std::ranges::is_sorted(machine.support)) return "The support does not ascend.";
    vectors.insert(machine.support.begin(), machine.support.end());
    std::vector<double> f(spec.X.rows);
    for (int row = 0; row < spec.X.rows; ++row) f[row] = values[(row * machines.size()) + pair];

    TrainingSpec own = pair_problem(spec, result, entry, earlier, later);
    const Real reached = objective(spec, result, own, machine, f);
    const Real allowance = spec.tol * reached;
    expect_within(std::abs(reached - machine.primal_objective), allowance,
                  "The error in the primal objective");
    expect_within(machine.violation, spec.tol, "The violation");
    own.X = coordinates(spec, result, machine.support);
    // The exact solver refuses a few of the wildest problems, and then there is nothing to compare with.
    const TrainingResult exact = train(own);
    for (const Machine& best : exact.outcomes.front().machines) {
      const Real doubt = std::abs(best.primal_objective - best.dual_objective);
      expect_within(reached - best.dual_objective, allowance + doubt, "The objective's excess");
      expect_within(machine.dual_objective - best.primal_objective, allowance / 10,
                    "The lower bound's excess");
    }
    ++pair;
    if (++later == spec.class_count) later = ++earlier + 1;
  }
  expect_within(static_cast<Real>(vectors.size()), spec.max_support_vectors, "The number of support vectors");
  return text.str();
}

}  // namespace widemargin::test
