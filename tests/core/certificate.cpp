#include "certificate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <vector>

#include "problems.h"

namespace widemargin::test {
namespace {

using Real = long double;

class Report {
 public:
  void expect_within(Real value, Real limit, const char* what) {
    if (!(value <= limit)) text_ << what << " is " << value << ", above " << limit << ". ";
  }
  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
};

/// One training row under one machine.
struct Point {
  Real weight;
  /// t = ±1 for classes and 1 for one-class; y for regression.
  Real target;
  Real coef;
  Real f;
  Real predicted;
};

Real scaled(const TrainingResult& result, int column, Real x) {
  return result.scaling.factor.empty() ? x
                                       : (x - result.scaling.center[column]) * result.scaling.factor[column];
}

Real cell(const TrainingSpec& spec, const TrainingResult& result, int row, int column) {
  return scaled(result, column, spec.X.values[(row * spec.X.columns) + column]);
}

/// w·x + b, or else Σ coef k + b. Under the linear kernel Σ coef is zero only to within rounding, so the
/// model measures both points from its origin, where it states f itself.
Real exact_f(const TrainingSpec& spec, const TrainingResult& result, const Machine& machine,
             const LinearForm& form, int row) {
  if (!machine.weights.empty()) {
    Real f = machine.intercept;
    for (int c = 0; c < spec.X.columns; ++c) f += machine.weights[c] * cell(spec, result, row, c);
    return f;
  }
  const bool from_origin = !form.coef.empty();
  Real f = from_origin ? form.intercept : machine.intercept;
  for (std::size_t s = 0; s < machine.support.size() && !from_origin; ++s)
    f += machine.coef[s] * kernel_value(spec, result, machine.support[s], row);
  for (int c = 0; c < spec.X.columns && from_origin; ++c) {
    const Real origin = result.origin.empty() ? 0 : result.origin[c];
    const auto offset = [&](int of) { return cell(spec, result, of, c) - scaled(result, c, origin); };
    f += form.coef[c] * origin;
    for (std::size_t s = 0; s < machine.support.size(); ++s)
      f += machine.coef[s] * offset(machine.support[s]) * offset(row);
  }
  return f;
}

/// How far a multiplier in [0, bound] is from its condition: slack ≥ 0 unless it is at the bound, and
/// slack ≤ 0 unless it is zero.
Real violation(Real alpha, Real bound, Real slack) {
  return std::max({alpha < bound * (1 - 1e-12L) ? -slack : 0, alpha > 0 ? slack : 0, Real{0}});
}

/// w = Σ coef x, for rows that differ from the given ones by no more than a few thousand roundings.
void certify_weights(const TrainingSpec& spec, const TrainingResult& result, const Machine& machine,
                     Report& report) {
  for (std::size_t c = 0; c < machine.weights.size(); ++c) {
    const Real origin = result.origin.empty() ? 0 : scaled(result, c, result.origin[c]);
    Real sum = 0;
    Real size = 0;
    Real largest = 0;
    for (std::size_t s = 0; s < machine.support.size(); ++s) {
      const Real x = cell(spec, result, machine.support[s], c);
      sum += machine.coef[s] * x;
      size += std::abs(machine.coef[s]) * (std::abs(x) + std::abs(origin));
      largest = std::max(largest, std::abs(x - origin));
    }
    const Real error = std::abs(machine.weights[c] - sum);
    if (error * largest > spec.tol / 100) report.expect_within(error, 1e-11 * size, "The error of a weight");
  }
}

/// ‖w‖² as the model reports it is within a hundredth of the truth, as far as these sums can tell.
void certify_norm(const TrainingSpec& spec, const TrainingResult& result, const Machine& machine,
                  const std::vector<Point>& points, Real reported, Report& report) {
  Real norm = 0;
  Real size = 0;
  for (const Point& point : points) {
    norm += point.coef * (point.f - machine.intercept);
    size += std::abs(point.coef);
  }
  Real largest = spec.kernel.name == KernelName::sigmoid ? 1 : 0;
  for (int row = 0; row < spec.X.rows; ++row)
    largest = std::max(largest, kernel_value(spec, result, row, row));
  Real doubt = 100 * std::numeric_limits<Real>::epsilon() * size * size * largest;
  // f holds the intercept, which is a double.
  for (const Point& point : points)
    doubt += 1e-15 * std::abs(point.coef) * (std::abs(point.f) + std::abs(machine.intercept));
  // The model's own sum for w is out by a few roundings of its terms.
  if (spec.kernel.name == KernelName::linear) doubt += 1e-15 * size * std::sqrt(largest * reported);
  if (!machine.weights.empty()) {
    norm = doubt = 0;
    for (const Real w : machine.weights) norm += w * w;
  }
  report.expect_within(std::abs(reported - std::max(norm, Real{0})), (std::abs(norm) / 100) + doubt,
                       "The error of the norm");
}

void certify(const TrainingSpec& spec, const Machine& machine, const std::vector<Point>& points,
             Report& report) {
  const Formulation kind = spec.formulation;
  const bool regression = kind == Formulation::svr || kind == Formulation::nu_svr;
  const bool one_class = kind == Formulation::one_class;
  const Real C = one_class ? 1 : machine.penalty.C;
  const Real epsilon = machine.penalty.epsilon;
  const bool has_large_terms = one_class && spec.kernel.name == KernelName::linear;
  const Real tol = std::max(spec.tol, has_large_terms ? 1e-13 * std::abs(machine.intercept) : 0);
  Real worst = 0;
  Real excess = 0;
  Real drift = 0;
  Real sum = 0;
  Real size = 0;
  Real weight = 0;
  Real norm = 0;
  Real reward = 0;
  Real loss = 0;
  Real reach = 0;
  for (const Point& point : points) {
    const Real bound = C * point.weight;
    const auto include = [&](Real alpha, Real slack) {
      worst = std::max(worst, violation(alpha, bound, slack));
      excess = std::max({excess, -alpha, (alpha / bound) - 1});
      if (std::isfinite(bound)) loss += bound * std::max(Real{0}, -slack);
      // A violation adds to the duality gap in proportion to how far its multiplier could move.
      if (slack < 2 * tol) reach += std::isfinite(bound) ? bound : alpha;
    };
    if (regression) {
      include(std::max(point.coef, Real{0}), epsilon - (point.target - point.f));
      include(std::max(-point.coef, Real{0}), epsilon + (point.target - point.f));
      reward += (point.coef * point.target) - (epsilon * std::abs(point.coef));
    } else {
      include(point.coef * point.target, (point.target * point.f) - (one_class ? 0 : 1));
      reward += one_class ? -machine.intercept * point.coef : std::abs(point.coef);
    }
    drift = std::max(drift, std::abs(point.predicted - point.f));
    sum += point.coef;
    size += std::abs(point.coef);
    weight += point.weight;
    norm += point.coef * (point.f - machine.intercept);
  }
  const Real budget = C * machine.penalty.nu * weight;
  report.expect_within(worst, 2 * tol, "The KKT violation");
  report.expect_within(excess, 1e-12, "The step past a bound");
  report.expect_within(drift, tol, "The error of prediction");
  report.expect_within(std::abs(sum - (one_class ? budget : 0)),
                       1e-9 * (kind == Formulation::nu_svr ? budget : size), "The imbalance");
  if (kind == Formulation::nu_svc)
    report.expect_within(std::abs(size - budget), 1e-9 * budget, "The miss of nu");
  if (kind == Formulation::nu_svr) {
    // With no tube left, the sum need not reach its limit.
    report.expect_within(epsilon > 2 * spec.tol ? std::abs(size - budget) : size - budget, 1e-9 * budget,
                         "The miss of nu");
  }
  const Real dual = reward - (norm / 2);
  const Real allowed = (2 * tol * reach) + (1e-9 * std::abs(reward));
  report.expect_within(std::abs((norm / 2) + loss - dual), allowed, "The duality gap");
  // The objectives of one-class leave the bias out, and those of ν-SVR count the whole budget for the tube.
  const Real constant = one_class ? machine.intercept * sum : 0;
  const Real tube = kind == Formulation::nu_svr ? epsilon * std::abs(size - budget) : 0;
  report.expect_within(std::abs(machine.dual_objective - (dual + constant)), allowed + tube,
                       "The error of the dual objective");
  report.expect_within(std::abs(machine.primal_objective - ((norm / 2) + loss + constant)), allowed + tube,
                       "The error of the primal objective");
}

void certify_witness(const TrainingSpec& spec, const TrainingResult& result, const Failure& failure,
                     Report& report) {
  const auto coef = [&](int row) {
    return spec.targets[row] > 0 ? failure.witness[row] : -failure.witness[row];
  };
  Real sum = 0;
  Real size = 0;
  Real distance_squared = 0;
  Real largest = 0;
  for (int a = 0; a < spec.X.rows; ++a) {
    sum += coef(a);
    size += std::abs(coef(a));
    largest = std::max(largest, std::abs(kernel_value(spec, result, a, a)));
    for (int b = 0; b < spec.X.rows; ++b)
      distance_squared += coef(a) * coef(b) * kernel_value(spec, result, a, b);
  }
  report.expect_within(std::abs(sum) + std::abs(size - 2), 1e-9, "The witness's miss of two unit sums");
  // Under the linear kernel the means must meet in every column, however small beside the others.
  for (int c = 0; c < spec.X.columns && spec.kernel.name == KernelName::linear; ++c) {
    Real difference = 0;
    Real range = 0;
    for (int a = 0; a < spec.X.rows; ++a) {
      const Real x = cell(spec, result, a, c) - cell(spec, result, 0, c);
      difference += coef(a) * x;
      range = std::max(range, std::abs(x));
    }
    report.expect_within(std::abs(difference), 1e-4 * range, "The witness's distance in one column");
  }
  // The sigmoid kernel's values have an absolute error.
  const Real scale = spec.kernel.name == KernelName::sigmoid ? 1e3 : largest;
  report.expect_within(distance_squared, 1e-8 * scale, "The witness's distance squared");
}

}  // namespace

Real kernel_value(const TrainingSpec& spec, const TrainingResult& result, int a, int b) {
  Real product = 0;
  Real distance = 0;
  for (int c = 0; c < spec.X.columns; ++c) {
    const Real x = cell(spec, result, a, c);
    const Real z = cell(spec, result, b, c);
    product += x * z;
    distance += (x - z) * (x - z);
  }
  const Real argument = (result.gamma * product) + spec.kernel.coef0;
  switch (spec.kernel.name) {
    case KernelName::rbf:
      return std::exp(-result.gamma * distance);
    case KernelName::poly:
      return std::pow(argument, spec.kernel.degree);
    case KernelName::sigmoid:
      return std::tanh(argument);
    default:
      return product;
  }
}

long double largest_sum(TrainingSpec spec, TrainingResult result) {
  // Measured from a typical row, a point can be twice as far out.
  result.gamma *= 4;
  if (spec.kernel.name == KernelName::sigmoid)
    spec.kernel = {.name = KernelName::poly, .degree = 1, .coef0 = 2};
  spec.sample_weight.resize(spec.X.rows, 1);
  long double largest = 0;
  for (int row = 0; row < spec.X.rows; ++row)
    largest = std::max(largest, kernel_value(spec, result, row, row));
  const bool has_c = spec.formulation != Formulation::one_class && spec.formulation != Formulation::nu_svc;
  return (has_c ? spec.path.front().C : 1) * largest * spec.X.rows * std::ranges::max(spec.sample_weight);
}

std::string faults(const TrainingSpec& spec, const TrainingResult& result, int entry) {
  Report report;
  const Outcome& outcome = result.outcomes[entry];
  if (outcome.failure) {
    if (outcome.failure->code != FailureCode::not_separable) return "The fit failed.";
    certify_witness(spec, result, *outcome.failure, report);
    return report.text();
  }
  TrainingResult alone = result;
  alone.outcomes = {outcome};
  const auto predictor = Predictor::of(model_of(spec, alone));
  const std::vector<double> predicted = predictor->decision_values(spec.X);
  const int pairs = pair_count(spec.class_count);
  int earlier = 0;
  int later = 1;
  for (int pair = 0; pair < pairs; ++pair) {
    const Machine& machine = outcome.machines.at(pair);
    if (machine.status != Status::optimal) return "The fit stopped early.";
    std::vector<Real> coef(spec.X.rows);
    for (std::size_t s = 0; s < machine.support.size(); ++s) coef.at(machine.support[s]) = machine.coef[s];
    const bool is_plane =
        spec.kernel.name == KernelName::linear && spec.formulation != Formulation::one_class;
    const LinearForm form = is_plane ? predictor->linear_form(pair) : LinearForm{};
    std::vector<Point> points;
    for (int row = 0; row < spec.X.rows; ++row) {
      Point point{spec.sample_weight.empty() ? 1 : spec.sample_weight[row],
                  spec.targets.empty() ? 1 : spec.targets[row], coef[row], 0,
                  predicted[(row * pairs) + pair]};
      if (spec.class_count > 0) {
        if (point.target != earlier && point.target != later) point.weight = 0;
        point.target = point.target == later ? 1 : -1;
      }
      if (point.weight == 0) {
        report.expect_within(std::abs(point.coef), 0, "The multiplier of a row that was left out");
        continue;
      }
      point.f = exact_f(spec, result, machine, form, row);
      points.push_back(point);
    }
    certify(spec, machine, points, report);
    certify_weights(spec, result, machine, report);
    certify_norm(spec, result, machine, points,
                 machine.norm_is_resolved ? machine.norm_squared : predictor->norm_squared(pair), report);
    if (++later == spec.class_count) later = ++earlier + 1;
  }
  return report.text();
}

}  // namespace widemargin::test
