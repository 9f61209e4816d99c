#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "certificate.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

constexpr double hard = std::numeric_limits<double>::infinity();

Machine only_machine(const TrainingResult& result) { return result.outcomes.at(0).machines.at(0); }

bool near(double actual, double expected) { return std::abs(actual - expected) <= 1e-9; }

bool same_bits(const Machine& a, const Machine& b) {
  return a.support == b.support && a.coef == b.coef && a.intercept == b.intercept &&
         a.iterations == b.iterations;
}

PathCounts certify(const TrainingSpec& spec) {
  const TrainingResult result = train(spec);
  REQUIRE_FALSE(result.outcomes.front().failure);
  CHECK(faults(spec, result) == no_faults);
  return result.paths;
}

}  // namespace

TEST_CASE("three points give the margin that one finds by hand") {
  // w = (1/2, 1/2) and b = −2, from (1, 1) against (3, 3).
  const Machine machine = only_machine(train(by_hand({3, 3, 4, 3, 1, 1}, {1, 1, 0}, GENERATE(10.0, hard))));
  REQUIRE(machine.support == std::vector{0, 2});
  CHECK(near(machine.coef[0], 0.25));
  CHECK(near(machine.coef[1], -0.25));
  CHECK(near(machine.intercept, -2));
  CHECK(near(machine.norm_squared, 0.5));
  CHECK(near(machine.dual_objective, 0.25));
  CHECK(near(machine.primal_objective, 0.25));
}

TEST_CASE("with no free multiplier, the intercept is the middle of its interval") {
  // w = 0.2, so 0.2 + b ≥ −1 and 0.6 + b ≤ 1.
  CHECK(near(only_machine(train(by_hand({1, 0, 3, 0}, {0, 1}, 0.1))).intercept, -0.4));
}

TEST_CASE("rounding in the bounds does not decide the intercept") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::linear, {.rows = 43}, GENERATE(range(0, 20)));
  spec.balanced = true;
  spec.tol = 1e-8;
  spec.path = {{.C = 1e-3}};
  const double intercept = only_machine(train(spec)).intercept;
  for (double& target : spec.targets) target = 1 - target;
  CHECK(near(only_machine(train(spec)).intercept, -intercept));
}

TEST_CASE("a hard margin on crossed classes fails with the point where they cross") {
  const auto failure = train(by_hand({0, 0, 2, 2, 0, 2, 2, 0}, {0, 0, 1, 1}, hard))
                           .outcomes.front()
                           .failure.value_or(Failure{});
  REQUIRE(failure.code == FailureCode::not_separable);
  for (const double weight : failure.witness) CHECK(near(weight, 0.5));
}

TEST_CASE("the certificate rejects a spoilt answer") {
  const TrainingSpec spec = clouds(GENERATE(from_range(formulations)), KernelName::rbf, {}, 1);
  TrainingResult result = train(spec);
  REQUIRE(faults(spec, result) == no_faults);
  Machine& machine = result.outcomes.front().machines.front();
  (GENERATE(true, false) ? machine.intercept : machine.coef.front()) += 0.01;
  CHECK(faults(spec, result) != no_faults);
}

TEST_CASE("every formulation and kernel is certified on random problems") {
  const Formulation formulation = GENERATE(from_range(formulations));
  const KernelName kernel = GENERATE(from_range(kernels));
  const int rows = GENERATE(30, 150, 450);
  CAPTURE(formulation, kernel, rows);
  TrainingSpec spec =
      clouds(formulation, kernel, {.rows = rows, .classes = rows == 150 ? 3 : 2, .apart = 1.5}, rows);
  spec.path.front().nu = 0.7;
  certify(spec);
}

TEST_CASE("large multipliers on the way leave no rounding in the answer") {
  // One column of zeros and ones. A start from a sample fills many rows at 1, which end at zero.
  Random random(GENERATE(range(0, 6)));
  TrainingSpec spec{.X = {.rows = 20'000, .columns = 1},
                    .class_count = 2,
                    .kernel = {.name = KernelName::poly, .gamma = 4.7, .degree = 5}};
  for (int row = 0; row < spec.X.rows; ++row) {
    spec.X.values.push_back(random.chance(0.3) ? 1 : 0);
    spec.targets.push_back(spec.X.values.back() == 0 && random.chance(0.7) ? 1 : 0);
    spec.sample_weight.push_back(row % 5 == 0 ? 1e-6 : 1);
  }
  spec.path.front().C = 100;
  const Matrix one{.rows = 1, .columns = 1, .values = {1}};
  CHECK(std::abs(Predictor::of(model_of(spec, train(spec)))->decision_values(one).at(0) + 1) <= 2 * spec.tol);
}

TEST_CASE("wide, sparse data is certified") {
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::linear);
  certify(clouds(Formulation::svc, kernel, {.rows = 200, .columns = 300, .density = 0.02}, 3));
}

TEST_CASE("problems on which SMO zigzags are certified in few steps") {
  TrainingSpec spec =
      clouds(Formulation::svc, GENERATE(KernelName::linear, KernelName::poly, KernelName::rbf),
             {.rows = 500, .columns = 2}, GENERATE(1, 2, 3, 4));
  spec.path.front().C = 1e6;
  spec.max_iterations = 50'000;
  const PathCounts paths = certify(spec);
  CHECK(paths[Path::active_set_round] + paths[Path::newton_start] > 0);
}

TEST_CASE("a problem beyond double precision is refused in few steps") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::poly, {.rows = 500}, 5);
  spec.kernel.gamma = 1e7;
  spec.max_iterations = 200'000;
  const auto failure = train(spec).outcomes.front().failure;
  CHECK(failure.value_or(Failure{.code = FailureCode::overflow}).code == FailureCode::unresolved);
}

TEST_CASE("each entry of a path is certified") {
  TrainingSpec spec = clouds(GENERATE(Formulation::svc, Formulation::svr), KernelName::rbf, {.rows = 300}, 6);
  spec.path = {{.C = 0.01}, {.C = 1}, {.C = 100}, {.C = 0.1}};
  const TrainingResult result = train(spec);
  for (int entry = 0; entry < 4; ++entry) CHECK(faults(spec, result, entry) == no_faults);
}

TEST_CASE("a warm start from another problem is certified") {
  const Formulation formulation = GENERATE(from_range(formulations));
  TrainingSpec spec = clouds(formulation, KernelName::rbf, {.rows = 200}, 7);
  spec.warm_start = {
      only_machine(train(clouds(formulation, KernelName::linear, {.rows = 200, .apart = 2}, 8)))};
  certify(spec);
}

TEST_CASE("slices, the cache's size and sparse input change no bit") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::nu_svr);
  TrainingSpec spec = clouds(formulation, KernelName::rbf, {.rows = GENERATE(80, 1700), .density = 0.6}, 9);
  spec.scaling = ScalingRule::standard;
  spec.gamma_rule = GammaRule::scale;
  const Machine machine = only_machine(train(spec));
  CHECK(same_bits(only_machine(train(spec, 1000)), machine));
  spec.cache_bytes = GENERATE(0, 1e5);
  spec.X = to_sparse(spec.X);
  CHECK(same_bits(only_machine(train(spec)), machine));
}

TEST_CASE("a limit leaves a feasible machine, and says so") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = GENERATE(300, 8000)}, 10);
  const bool by_time = GENERATE(true, false);
  if (!by_time) spec.max_iterations = 25;
  const auto trainer = Trainer::of_kernel_machines(spec);
  while (!trainer->run(1e4)) {
    if (by_time && trainer->progress().iterations > 25) trainer->expire();
  }
  const Machine machine = only_machine(trainer->result());
  CHECK(machine.status == (by_time ? Status::time_limit : Status::iteration_limit));
  CHECK(machine.violation > spec.tol);
  REQUIRE_FALSE(machine.coef.empty());
  CHECK(near(std::accumulate(machine.coef.begin(), machine.coef.end(), 0.0), 0));
  for (const double coef : machine.coef) REQUIRE(std::abs(coef) <= 1);
}

TEST_CASE("a large fit that a limit stops still predicts better than the mean") {
  TrainingSpec spec = clouds(Formulation::svr, GENERATE(KernelName::rbf, KernelName::linear),
                             {.rows = 7000, .columns = 2}, 12);
  for (int row = 0; row < spec.X.rows; ++row)
    spec.targets[row] = (spec.targets[row] / 4) + spec.X.values[2 * row];
  const double steps = only_machine(train(spec)).iterations;
  // Newton steps begin after 1,000 SMO steps.
  spec.max_iterations = GENERATE(true, false) ? 1003 : steps / 2;
  const TrainingResult result = train(spec);
  REQUIRE(only_machine(result).status == Status::iteration_limit);
  const std::vector<double> f = Predictor::of(model_of(spec, result))->decision_values(spec.X);
  double error = 0;
  for (int row = 0; row < spec.X.rows; ++row) error += std::abs(f[row] - spec.targets[row]) / spec.X.rows;
  CHECK(error < 0.5);
  for (const double coef : only_machine(result).coef) REQUIRE(std::abs(coef) <= 1);
}

TEST_CASE("a trainer can be dropped at any point") {
  const TrainingSpec spec = clouds(Formulation::nu_svc, KernelName::rbf, {.rows = 2400}, 11);
  for (int slices = 1; slices < 200; slices *= 2) {
    const auto trainer = Trainer::of_kernel_machines(spec);
    double fraction = 0;
    for (int slice = 0; slice < slices; ++slice) {
      REQUIRE_FALSE(trainer->run(5e3));
      REQUIRE(trainer->progress().fraction >= fraction);
      fraction = trainer->progress().fraction;
    }
  }
}
