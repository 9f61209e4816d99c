#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

const std::vector<double> values{4, 9, 1, 7, 3, 8, 2, 6, 5};
const std::vector<double> ones(9, 1);

}  // namespace

TEST_CASE("a share of nine rows and a new one is counted in tenths") {
  CHECK(choose_cut_off(values, ones, ones, CutGoal::recall, 0.8).value == 2);
  CHECK(choose_cut_off(values, ones, ones, CutGoal::recall, 0.81).value == 1);
  CHECK(choose_cut_off(values, ones, ones, CutGoal::recall, 1).value == 1);
  CHECK(choose_cut_off(values, ones, std::vector(9, 1e-3), CutGoal::recall, 0.8).value == 2);
}

TEST_CASE("a precision or an F1 is cut between two rows") {
  // In descending order: + + + − + − − + −.
  const std::vector<double> is_positive{0, 1, 0, 1, 0, 1, 1, 0, 1};
  const CutOff best = choose_cut_off(values, is_positive, ones, CutGoal::f1, 1);
  CHECK(best.value == 4.5);
  CHECK(best.reached == 0.8);
  CHECK(choose_cut_off(values, is_positive, ones, CutGoal::precision, 0.75).value == 6.5);
  CHECK(choose_cut_off(values, is_positive, ones, CutGoal::precision, 0.6).value == 4.5);
  CHECK(std::abs(choose_cut_off(values, is_positive, ones, CutGoal::precision, 0.9).reached - 0.75) < 1e-9);
}

TEST_CASE("a new value reaches the cut-off as often as was asked, ties or none") {
  Random random(1);
  for (const double steps : {1e9, 4.0}) {
    const auto draw = [&] { return std::floor(steps * random.uniform()); };
    constexpr int draws = 20'000;
    double reached = 0;
    for (int trial = 0; trial < draws; ++trial) {
      std::vector<double> held_out(9);
      for (double& value : held_out) value = draw();
      reached += static_cast<int>(draw() >= choose_cut_off(held_out, ones, ones, CutGoal::recall, 0.7).value);
    }
    CHECK(reached / draws > 0.69);
    if (steps > 4) CHECK(reached / draws < 0.71);
  }
}
