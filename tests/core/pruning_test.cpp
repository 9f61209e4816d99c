#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

Outcome outcome_of(const TrainingSpec& spec) {
  const auto trainer = Trainer::of_linear_machines(spec);
  while (!trainer->run(1e4)) {
  }
  return trainer->result().outcomes.back();
}

}  // namespace

TEST_CASE("a budget of weights holds over classes and tags, and held-out rows see the same machines") {
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Shape shape{
        .columns = random.pick({3, 70}), .classes = random.pick({2, 4}), .density = random.pick({1.0, 0.2})};
    TrainingSpec spec = clouds(Formulation::svc, KernelName::linear, shape, seed);
    spec.linear = {.squared_loss = random.chance(0.7),
                   .l1 = random.chance(0.3),
                   .max_weights = random.pick({1.0, 5.0, 200.0})};
    if (random.chance(0.5)) spec.linear.tags = {{0}, {}, {0, 1}};
    spec.scaling = random.pick({ScalingRule::none, ScalingRule::standard});
    spec.balanced = random.chance(0.5);
    spec.path = {{.C = 0.1}, {.C = 1}};
    spec.sample_weight.assign(shape.rows, 1);
    spec.sample_weight[0] = 0;

    const Outcome whole = outcome_of(spec);
    REQUIRE(!whole.failure);
    double weights = 0;
    for (Machine machine : whole.machines) {
      machine.widen_weights();
      weights += shape.columns - static_cast<double>(std::ranges::count(machine.weights, 0.0));
    }
    CHECK(weights <= spec.linear.max_weights);

    spec.held_out = {0};
    spec.held_out_values = HeldOutValues::decision_values;
    const std::vector<double> held_out = outcome_of(spec).held_out;
    REQUIRE(held_out.size() == whole.machines.size());
    if (spec.scaling != ScalingRule::none) continue;
    const auto predictor = Predictor::of({.kernel = spec.kernel,
                                          .support_vectors = {.columns = shape.columns},
                                          .machines = {whole.machines.begin(), whole.machines.end()}});
    const std::vector<double> f = predictor->decision_values(spec.X);
    for (std::size_t m = 0; m < held_out.size(); ++m) CHECK(std::abs(held_out[m] - f[m]) < 1e-5);
  }
}
