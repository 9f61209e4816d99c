// Each of the solver's paths is taken by a problem whose answer is certified.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>

#include "certificate.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

PathCounts certified_paths(const TrainingSpec& spec) {
  const TrainingResult result = train(spec);
  REQUIRE_FALSE(result.outcomes.front().failure);
  CHECK(faults(spec, result) == no_faults);
  return result.paths;
}

TrainingSpec shrunk(Formulation formulation, KernelName kernel, Shape shape, int seed) {
  TrainingSpec spec = clouds(formulation, kernel, shape, seed);
  spec.tuning = tiny_tuning();
  spec.path.front().nu = 0.7;
  return spec;
}

}  // namespace

TEST_CASE("a problem of teaching size is finished exactly, in double precision") {
  const PathCounts paths = certified_paths(clouds(Formulation::svc, KernelName::rbf, {.rows = 100}, 1));
  CHECK(paths[Path::exact_finish] == 1);
  CHECK(paths[Path::double_precision] == 0);
}

TEST_CASE("a small problem starts as one working set") {
  const auto paths = [](int rows) {
    return certified_paths(clouds(Formulation::svc, KernelName::rbf, {.rows = rows, .apart = 2}, 1));
  };
  const Tuning::WorkingSet tuning;
  CHECK(paths(tuning.whole_first_size)[Path::whole_first_set] == 1);
  const PathCounts larger = paths(tuning.whole_first_size + 1);
  CHECK(larger[Path::whole_first_set] == 0);
  CHECK(larger[Path::selected_set] > 0);
}

TEST_CASE("a problem too large to cache starts from a sample, and shrinks") {
  const Formulation formulation = GENERATE(from_range(formulations));
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::poly, KernelName::sigmoid);
  const int seed = GENERATE(range(0, 3));
  CAPTURE(formulation, kernel, seed);
  const PathCounts paths = certified_paths(shrunk(formulation, kernel, {.rows = 260, .apart = 1.5}, seed));
  CHECK(paths[Path::sample_start] == 2);
  CHECK(paths[Path::band] > 0);
  CHECK(paths[Path::shrinking_round] > 0);
}

TEST_CASE("the linear kernel with few columns starts by Newton steps") {
  const Formulation formulation =
      GENERATE(Formulation::svc, Formulation::nu_svc, Formulation::svr, Formulation::nu_svr);
  CAPTURE(formulation);
  TrainingSpec spec = shrunk(formulation, KernelName::linear, {.rows = 600, .apart = 1.5}, 2);
  spec.tuning.linear_kernel.trial_steps = 20;
  const PathCounts paths = certified_paths(spec);
  CHECK(paths[Path::trial_smo] == 1);
  CHECK(paths[Path::newton_start] == 1);
}

TEST_CASE("classes that lie well apart need no Newton step") {
  const PathCounts paths =
      certified_paths(clouds(Formulation::svc, KernelName::linear, {.rows = 2000, .apart = 6}, 3));
  CHECK(paths[Path::trial_smo] == 1);
  CHECK(paths[Path::newton_start] == 0);
  CHECK(paths[Path::shrinking_round] > 0);
}

TEST_CASE("more free variables than a working set holds are solved a part at a time") {
  TrainingSpec spec =
      shrunk(Formulation::svc, KernelName::rbf, {.rows = 48, .columns = 6}, GENERATE(range(0, 4)));
  spec.kernel.gamma = 1;
  spec.path.front().C = 100;
  CHECK(certified_paths(spec)[Path::crowded_set] > 0);
}

TEST_CASE("free variables are cached while there is room for them, and past that go in blocks") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::nu_svc, Formulation::svr);
  TrainingSpec spec =
      shrunk(formulation, KernelName::rbf, {.rows = 200, .columns = 6}, GENERATE(range(0, 3)));
  spec.kernel.gamma = 1;
  spec.path.front() = {.C = 100, .nu = 0.3};
  const PathCounts in_blocks = certified_paths(spec);
  CHECK(in_blocks[Path::crowded_part] > 0);
  spec.tuning.cache.most_rows = 200;
  const PathCounts cached = certified_paths(spec);
  CHECK(cached[Path::crowded_part] == 0);
  CHECK(4 * cached[Path::shrinking_round] < in_blocks[Path::shrinking_round]);
}

TEST_CASE("a working set that takes few steps leaves free variables out, though it has room") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 1600, .columns = 20}, 1);
  spec.kernel.gamma = 1;
  spec.path.front().C = 10;
  CHECK(certified_paths(spec)[Path::crowded_set] > 0);
}

TEST_CASE("dense rows of either precision give the bits of sparse ones") {
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::poly, KernelName::sigmoid);
  TrainingSpec spec = clouds(Formulation::svc, kernel, {.rows = 150, .columns = GENERATE(1, 6, 121)}, 1);
  spec.scaling = GENERATE(ScalingRule::none, ScalingRule::standard);
  for (double& cell : spec.X.values) cell = static_cast<float>(cell);
  TrainingSpec sparse = spec;
  sparse.X = to_sparse(spec.X);
  if (GENERATE(false, true)) {
    spec.X.singles.assign(spec.X.values.begin(), spec.X.values.end());
    spec.X.values.clear();
  }
  CHECK(train(spec).outcomes.at(0).machines.at(0).coef == train(sparse).outcomes.at(0).machines.at(0).coef);
}

TEST_CASE("a factor that would cost too much is given up, and a later one is kept") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 300}, 4);
  spec.path.front().C = 1e4;
  spec.tuning.race.first_trial_work = 1000;
  spec.tuning.race.trial_share = 0.01;
  spec.tuning.race.small_size = 0;
  const PathCounts paths = certified_paths(spec);
  CHECK(paths[Path::abandoned_factor] > 0);
  CHECK(paths[Path::active_set_round] > paths[Path::abandoned_factor]);
}

TEST_CASE("the audit trusts single precision, checks it or leaves it, as the multipliers grow") {
  const auto paths = [](double C) {
    TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 200, .columns = 2}, 5);
    spec.path.front().C = C;
    return certified_paths(spec);
  };
  CHECK(paths(0.1)[Path::spot_check] == 0);
  const PathCounts checked = paths(30);
  CHECK(checked[Path::spot_check] == 1);
  CHECK(checked[Path::double_precision] == 0);
  CHECK(paths(1e8)[Path::double_precision] > 0);
}

TEST_CASE("rows of two classes that all but repeat are solved in double precision") {
  const double hair = GENERATE(1e-2, 1e-3, 1e-4);
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 200, .columns = 8}, 2);
  spec.path.front().C = 1e7;
  std::vector<double>& cells = spec.X.values;
  for (int cell = 0; cell < 100 * 8; ++cell)
    cells[cell] = cells[(cell / 16 * 16) + (cell % 8)] + (cell % 16 == 8 ? hair : 0);
  CHECK(certified_paths(spec)[Path::double_precision] > 0);
}

TEST_CASE("a gradient that may have drifted is worked out afresh") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 60, .columns = 2}, 5);
  CHECK(certified_paths(spec)[Path::fresh_gradient] == 0);
  spec.tol = 1e-11;
  spec.path.front().C = 100;
  CHECK(certified_paths(spec)[Path::fresh_gradient] > 0);
}

TEST_CASE("a limit that falls in a start gives multipliers within their bounds") {
  const Formulation formulation = GENERATE(from_range(formulations));
  CAPTURE(formulation);
  TrainingSpec spec = shrunk(formulation, KernelName::rbf, {.rows = 1300, .apart = 1.5}, 6);
  int incumbents = 0;
  for (int steps = 1; steps < 300; steps *= 2) {
    spec.max_iterations = steps;
    const TrainingResult result = train(spec);
    const Machine& machine = result.outcomes.at(0).machines.at(0);
    incumbents += result.paths[Path::incumbent];
    for (const double coef : machine.coef) REQUIRE(std::abs(coef) <= machine.penalty.C * (1 + 1e-12));
  }
  CHECK(incumbents > 0);
}

TEST_CASE("multipliers that are at their bounds grow with C along a path") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 600, .apart = 0.3}, 1);
  spec.path = {{.C = 0.001}, {.C = 0.004}};
  const TrainingResult result = train(spec);
  CHECK(faults(spec, result, 1) == no_faults);
  CHECK(result.outcomes[1].machines[0].iterations < result.outcomes[0].machines[0].iterations / 4);
}

TEST_CASE("twins keep a remainder that is tiny beside their bounds") {
  certified_paths(degenerate(GENERATE(3406, 11618)));
}

TEST_CASE("twins are solved as one row, and then filled to their bounds in order") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::nu_svc, Formulation::svr,
                                           Formulation::nu_svr, Formulation::one_class);
  constexpr int distinct = 60;
  constexpr int rows = 7 * distinct;
  TrainingSpec spec = clouds(formulation, GENERATE(KernelName::rbf, KernelName::linear), {.rows = rows}, 1);
  spec.path.front().nu = 0.7;
  for (int row = 0; row < rows; ++row) {
    std::copy_n(&spec.X.values[row % distinct * spec.X.columns], spec.X.columns,
                &spec.X.values[row * spec.X.columns]);
    if (!spec.targets.empty()) spec.targets[row] = spec.targets[row % distinct];
    spec.sample_weight.push_back(0.1 * (1 + (row % 7)));
  }
  CHECK(certified_paths(spec)[Path::merged_twin] == rows - distinct);

  const Machine machine = train(spec).outcomes.front().machines.front();
  const double C = formulation == Formulation::one_class ? 1 : machine.penalty.C;
  std::vector<double> sizes(rows);
  for (int s = 0; s < std::ssize(machine.support); ++s) sizes[machine.support[s]] = std::abs(machine.coef[s]);
  for (int row = distinct; row < rows; ++row) {
    if (sizes[row] > 0) CHECK(sizes[row - distinct] == C * spec.sample_weight[row - distinct]);
  }
  spec.warm_start = {machine};
  CHECK(train(spec).outcomes.front().machines.front().iterations <= machine.iterations / 2);
}
