#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "prediction/scores.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

TEST_CASE("summed decision values break a tie of votes") {
  // 1 beats 0, 0 beats 2, and 2 beats 1 by the most.
  std::vector<double> scores(3);
  vote(std::vector{0.1, -0.1, 2.0}, scores);
  CHECK(first_largest(scores) == 2);
  for (const double score : scores) CHECK(std::round(score) == 1);
}

TEST_CASE("coupling recovers probabilities from their own pairwise odds") {
  const std::vector truth{0.1, 0.2, 0.7};
  const std::vector log_odds{std::log(2.0), std::log(7.0), std::log(3.5)};
  std::vector<double> probabilities(3);
  couple(log_odds, std::vector{-1.0, 0.0, -1.0, 0.0, -1.0, 0.0}, probabilities);
  for (int c = 0; c < 3; ++c) CHECK(std::abs(probabilities[c] - truth[c]) < 1e-12);
}

TEST_CASE("Platt scaling recovers the sigmoid that drew the labels") {
  Random random(1);
  std::vector<double> values(20'000);
  std::vector<double> targets;
  for (double& value : values) {
    value = random.noise();
    targets.push_back(random.chance(1 / (1 + std::exp((-2 * value) + 0.5))) ? 1 : 0);
  }
  const Sigmoid sigmoid = fit_sigmoid(values, targets, std::vector<double>(values.size(), 1));
  CHECK(std::abs(sigmoid.slope + 2) < 0.1);
  CHECK(std::abs(sigmoid.offset - 0.5) < 0.1);
}

TEST_CASE("binning many values gives the sigmoid that their weights would") {
  Random random(2);
  std::vector<double> values;
  std::vector<double> targets;
  for (int i = 0; i < 5'000; ++i) {
    // Far from zero beside their spread, as when w is nearly 0.
    const double noise = random.noise();
    values.push_back(-1 + (1e-3 * noise));
    targets.push_back(random.chance(1 / (1 + std::exp(-3 * noise))) ? 1 : 0);
  }
  const Sigmoid exact = fit_sigmoid(values, targets, std::vector<double>(values.size(), 8));
  for (int i = 0; i < 35'000; ++i) {
    values.push_back(values[i]);
    targets.push_back(targets[i]);
  }
  const Sigmoid merged = fit_sigmoid(values, targets, std::vector<double>(values.size(), 1));
  CHECK(merged.slope != exact.slope);
  CHECK(std::abs((merged.slope / exact.slope) - 1) < 1e-4);
  CHECK(std::abs((merged.offset - merged.slope) - (exact.offset - exact.slope)) < 1e-4);
}

TEST_CASE("held-out rows get the predictions of a model fitted without them") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 120, .classes = 3}, 2);
  spec.sample_weight.assign(120, 1);
  std::fill_n(spec.sample_weight.begin(), 30, 0);
  std::vector<double> expected = Predictor::of(model_of(spec, train(spec)))->classify(spec.X);
  expected.resize(30);
  spec.sample_weight.clear();
  for (int row = 0; row < 30; ++row) spec.held_out.push_back(row);
  CHECK(train(spec).outcomes.front().held_out == expected);
}

TEST_CASE("many linear pairs give the same bits from sparse weights, groups of rows and lone rows") {
  const double density = GENERATE(0.015, 1.0);
  const Shape shape{.rows = 63, .columns = 300, .classes = 10, .density = density};
  TrainingSpec spec = clouds(Formulation::svc, KernelName::linear, shape, 3);
  spec.scaling = GENERATE(ScalingRule::none, ScalingRule::range);
  Model model = model_of(spec, train(spec));
  const auto summed = Predictor::of(model);
  add_weights(model);
  const auto weighted = Predictor::of(model);
  const std::vector<double> lone = weighted->decision_values(to_sparse(spec.X));
  CHECK(weighted->decision_values(spec.X) == lone);
  CHECK(summed->decision_values(spec.X) == lone);
  CHECK(summed->decision_values(to_sparse(spec.X)) == lone);
  for (const int machine : {0, 20, 44})
    CHECK(summed->linear_form(machine).coef == weighted->linear_form(machine).coef);
}
