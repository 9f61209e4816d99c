// Unscaled columns, margins too thin to be worth finding, and a w that is tiny beside the kernel's values.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "certificate.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

double norm_squared(const TrainingSpec& spec, const TrainingResult& result) {
  const Machine& machine = result.outcomes.at(0).machines.at(0);
  return machine.norm_is_resolved ? machine.norm_squared
                                  : Predictor::of(model_of(spec, result))->norm_squared(0);
}

}  // namespace

TEST_CASE("unscaled columns are solved in w, and never refused as numerical") {
  const char* asked = std::getenv("WIDEMARGIN_PROBLEMS");
  const Formulation formulation = GENERATE(from_range(formulations));
  int in_weights = 0;
  for (int seed = 0; seed < (asked != nullptr ? std::stoi(asked) / 50 : 24); ++seed) {
    CAPTURE(formulation, seed);
    Random random(seed);
    const Shape shape{.rows = random.pick({12, 60, 300}),
                      .columns = 1 + random.below(9),
                      .apart = random.pick({0.5, 1.5, 6.0})};
    TrainingSpec spec = unscaled(formulation, shape, seed);
    if (formulation == Formulation::svc && seed % 4 == 0)
      spec.path.front().C = std::numeric_limits<double>::infinity();
    const TrainingResult result = train(spec);
    CHECK(faults(spec, result) == no_faults);
    in_weights += result.paths[Path::interior_point];
  }
  // One-class is held to a share of its bias, which a sum over multipliers reaches.
  if (formulation != Formulation::one_class) CHECK(in_weights > 0);
}

TEST_CASE("a hard margin in a small column is found beside a column of time stamps") {
  const TrainingSpec spec = by_hand({1.7e12, 0, 1.8e12, 0, 1.7e12, 1, 1.8e12, 1}, {0, 0, 1, 1},
                                    std::numeric_limits<double>::infinity());
  const TrainingResult result = train(spec);
  REQUIRE_FALSE(result.outcomes.front().failure);
  CHECK(std::abs(norm_squared(spec, result) - 4) < 4 * spec.tol);
}

TEST_CASE("held-out rows get the f of the weights") {
  TrainingSpec spec = unscaled(Formulation::svr, {.rows = 200}, 3);
  spec.path.front().C = 1000;
  spec.sample_weight.assign(spec.X.rows, 1);
  spec.sample_weight[7] = 0;
  const TrainingResult result = train(spec);
  REQUIRE(result.paths[Path::interior_point] == 1);
  const double f = Predictor::of(model_of(spec, result))->decision_values(spec.X).at(7);
  spec.held_out = {7};
  CHECK(std::abs(train(spec).outcomes.at(0).held_out.at(0) - f) < spec.tol);
}

TEST_CASE("a nu too small for the overlap is refused, with one that works") {
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::linear);
  TrainingSpec spec = clouds(Formulation::nu_svc, kernel, {.rows = 600, .apart = 0.6}, 4);
  spec.path.front().nu = 0.05;
  const TrainingResult result = train(spec);
  const Failure failure = result.outcomes.front().failure.value_or(Failure{});
  REQUIRE(failure.code == FailureCode::not_separable);
  CHECK(faults(spec, result) == no_faults);
  spec.path.front().nu = failure.limit;
  CHECK_FALSE(train(spec).outcomes.front().failure);
  if (kernel != KernelName::linear) return;
  spec.path.front().nu = failure.limit - 0.02;
  CHECK(train(spec).outcomes.front().failure);
}

TEST_CASE("the norm is right where its terms are 1e20 times as large") {
  // Two rows at 0 and 1 decide f. Each pair of opposite labels at one place adds ±C to the terms, and nothing
  // to w.
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::poly, KernelName::sigmoid);
  CAPTURE(kernel);
  const Model model{.kernel = {.name = kernel, .gamma = 0.7, .degree = 3, .coef0 = 0.2},
                    .origin = {0.25},
                    .support_vectors = {.rows = 6, .columns = 1, .values = {0, 1, 0.3, 0.6, 0.3, 0.6}},
                    .machines = {{{0, 1}, {-2, 2}}, {{0, 1, 2, 3, 4, 5}, {-2, 2, 1e10, 3e10, -1e10, -3e10}}}};
  const auto predictor = Predictor::of(model);
  CHECK(std::abs((predictor->norm_squared(1) / predictor->norm_squared(0)) - 1) < 1e-6);
}

TEST_CASE("a polynomial kernel's gamma only scales a tiny w") {
  // (γ x·z)² with γ = 100 is (x·z)² with w divided by 100. Beside C, ‖w‖² costs nothing either way.
  TrainingSpec spec = clouds(Formulation::svc, KernelName::poly, {.rows = 200, .columns = 2, .apart = 0}, 5);
  for (int row = 0; row < spec.X.rows; ++row) {
    const bool is_outside = std::hypot(spec.X.values[2 * row], spec.X.values[(2 * row) + 1]) > 1.2;
    spec.targets[row] = is_outside == (row % 9 != 0) ? 1 : 0;
  }
  spec.path.front().C = 1000;
  spec.kernel = {.name = KernelName::poly, .gamma = 1, .degree = 2};
  const double plain = norm_squared(spec, train(spec));
  spec.kernel.gamma = 100;
  const TrainingResult result = train(spec);
  CHECK(result.paths[Path::unresolved_norm] == 1);
  CHECK(std::abs((1e4 * norm_squared(spec, result) / plain) - 1) < 0.01);
}
