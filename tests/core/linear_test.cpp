#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cstdlib>

#include "linear_certificate.h"
#include "linear_problems.h"

namespace widemargin::test {
namespace {

using Catch::Matchers::WithinAbs;

/// Solves, and holds every machine to the promise.
LinearAnswer certified(const LinearCase& given, const std::vector<int>& machines = {1},
                       std::vector<primal::Solution> starts = {}) {
  LinearAnswer answer = solve_linear(given, machines, std::move(starts));
  for (int k = 0; k < count(machines); ++k) {
    const primal::Solution& solution = answer.solutions[k];
    REQUIRE(!solution.unresolved);
    REQUIRE(solution.status == Status::optimal);
    const LinearCertificate certificate =
        certify_linear(given.X, answer.scaling, given.problem(machines[k]), given.l1, solution);
    CHECK(certificate.violation() <= 1.01 * given.tol);
    CHECK_THAT(solution.primal, WithinAbs(certificate.primal, given.tol * certificate.primal));
  }
  return answer;
}

LinearCase case_of(int rows, int columns, int classes, double filled = 1) {
  Random random(7);
  return make_linear_case(random, rows, columns, classes, filled);
}

void stretch(LinearCase& given, int column, double factor, double offset) {
  for (int row = 0; row < given.X.rows; ++row) {
    double& value = given.X.values[(row * given.X.columns) + column];
    value = (value * factor) + offset;
  }
}

}  // namespace

TEST_CASE("linear: two points by hand") {
  // The minimum of (w² + b²)/2 + (1 + b)² + (1 − 2w − b)².
  const LinearCase given{.X = {.rows = 2, .columns = 1, .values = {0, 2}}, .targets = {0, 1}};
  const primal::Solution solution = certified(given).solutions[0];
  CHECK_THAT(solution.weights[0], WithinAbs(20.0 / 29, 1e-9));
  CHECK_THAT(solution.weights[1], WithinAbs(-16.0 / 29, 1e-9));
}

TEST_CASE("linear: the certificate refuses a machine that is a little off") {
  LinearCase given = case_of(100, 4, 2);
  given.squared = GENERATE(true, false);
  given.l1 = GENERATE(true, false);
  primal::Solution solution = certified(given).solutions[0];
  solution.weights[0] += 0.5;
  CHECK(certify_linear(given.X, {}, given.problem(1), given.l1, solution).violation() > given.tol);
}

TEST_CASE("linear: awkward problems keep the promise") {
  const char* wanted = std::getenv("WIDEMARGIN_PROBLEMS");
  for (int seed = 0; seed < (wanted != nullptr ? std::atoi(wanted) : 600); ++seed) {
    CAPTURE(seed);
    certified(make_awkward_linear_case(seed));
  }
}

TEST_CASE("linear: a zigzag of short steps ends in exact ones, not in a refusal") {
  LinearCase given = make_awkward_linear_case(GENERATE(32291, 79727));
  given.tuning = {};
  given.tol = 1e-3;
  CHECK(certified(given).paths[Path::newton_step] < 300);
}

TEST_CASE("linear: wide rows take coordinate descent, whose machines ignore their company and the slicing") {
  LinearCase given = case_of(300, 100, 5, GENERATE(1.0, 0.1));
  given.squared = GENERATE(true, false);
  if (given.X.values[0] == 0 && given.squared) given.scaling = ScalingRule::range;
  given.C = 0.05;
  const LinearAnswer together = certified(given, {1, 2, 3, 4});
  CHECK(together.paths[Path::sweep] > 0);
  CHECK(together.paths[Path::newton_step] == 0);
  CHECK(solve_linear(given, {3}, {}, 1000).solutions[0].weights == together.solutions[2].weights);
  CHECK(solve_linear(given, {4, 0}).solutions[0].weights == together.solutions[3].weights);
}

TEST_CASE("linear: damping the mean row saves sweeps") {
  LinearCase given = case_of(1000, 60, 2);
  for (double& value : given.X.values) value += 0.5;
  const int damped = certified(given).paths[Path::sweep];
  given.tuning.coordinates.axis_share = infinity;
  CHECK(2 * damped < certified(given).paths[Path::sweep]);
}

TEST_CASE("linear: unscaled wide rows are handed to Newton's method, with or without a factor") {
  LinearCase given = case_of(400, 60, GENERATE(0, 2));
  given.squared = GENERATE(true, false);
  const bool factored = GENERATE(true, false);
  if (!factored) given.tuning.linear.most_factored_columns = 0;
  given.tuning.coordinates.unfactored_newton_sweeps = 100;
  stretch(given, 0, 1e5, 5e4);
  stretch(given, 1, 100, 2000);
  const PathCounts paths = certified(given).paths;
  CHECK(paths[Path::handover] == 1);
  CHECK(paths[Path::conjugate_gradient_step] > 0);
  CHECK((paths[Path::factorisation] > 0) == factored);
  CHECK(paths[Path::multiplier_update] > 0);
}

TEST_CASE("linear: a long table starts from samples, and trusts a sample's Hessian") {
  LinearCase given = case_of(16000, 2, 2);
  const PathCounts paths = certified(given).paths;
  CHECK(paths[Path::newton_sample] == 1);
  given.classes = 0;
  CHECK(certified(given).paths[Path::direct_step] > 0);
}

TEST_CASE("linear: a start saves work, whichever the method") {
  const int columns = GENERATE(5, 80);
  const LinearCase given = case_of(1000, columns, 2);
  const primal::Solution cold = certified(given).solutions[0];
  const LinearAnswer warm = certified(given, {1}, {{.weights = cold.weights}});
  CHECK(warm.solutions[0].iterations < cold.iterations);
  CHECK(warm.paths[Path::warm_descent] == (columns == 80 ? 1 : 0));
  certified(given, {1}, {{.weights = std::vector<double>(columns + 1, 1e6)}});
}

TEST_CASE("linear: the L1 penalty leaves exact zeros, and solves collinear columns together") {
  LinearCase given = case_of(300, 30, 2);
  given.squared = GENERATE(true, false);
  given.l1 = true;
  given.C = 0.1;
  stretch(given, 0, 100, 2000);
  stretch(given, 1, 100, 2000);
  const LinearAnswer answer = certified(given);
  CHECK(std::ranges::count(answer.solutions[0].weights, 0.0) >= 5);
  CHECK(answer.paths[Path::l1_sweep] > 0);
  CHECK(answer.paths[Path::l1_block_step] > 0);
}

TEST_CASE("linear: under the L1 penalty, a square that is nearly met is smoothed") {
  LinearCase given = case_of(100, 400, 2, 0.05);
  given.l1 = true;
  given.C = GENERATE(0.1, 300.0);
  CHECK((certified(given).paths[Path::multiplier_update] > 0) == (given.C > 1));
}

TEST_CASE("linear: time stamps in nanoseconds end at the rounding error, with the answer for seconds") {
  const bool squared = GENERATE(true, false);
  int finishes = 0;
  for (int rows = 100; rows <= 500; rows += 100) {
    LinearCase given = case_of(rows, 3, 2);
    given.squared = squared;
    stretch(given, 0, 1e6, 1.7e9);
    // In either unit that column's weight is too small to pay any penalty.
    const double expected = certified(given).solutions[0].primal;
    stretch(given, 0, 1e9, 0);
    const LinearAnswer answer = solve_linear(given);
    REQUIRE(!answer.solutions[0].unresolved);
    finishes += answer.paths[Path::rounding_finish];
    CHECK_THAT(certify_linear(given.X, {}, given.problem(1), given.l1, answer.solutions[0]).primal,
               WithinAbs(expected, given.tol * expected));
  }
  CHECK(finishes > 0);
}

TEST_CASE("linear: under the L1 penalty, large columns do not hide the others' slow descent") {
  certified(make_awkward_linear_case(GENERATE(1042, 1880, 3484, 4038, 5143, 7334)));
}

TEST_CASE("linear: a limit on iterations is reported with the true gap") {
  LinearCase given = case_of(300, GENERATE(5, 80), 2);
  given.max_iterations = 1;
  const primal::Solution solution = solve_linear(given).solutions[0];
  CHECK(solution.status == Status::iteration_limit);
  CHECK(solution.iterations == 1);
  const LinearCertificate certificate = certify_linear(given.X, {}, given.problem(1), given.l1, solution);
  CHECK_THAT(solution.gap, WithinAbs(certificate.primal - certificate.dual, 1e-4 * solution.gap));
}

}  // namespace widemargin::test
