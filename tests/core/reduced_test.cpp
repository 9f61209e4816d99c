// Fits under a budget of support vectors. Set WIDEMARGIN_PROBLEMS for a longer search.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <set>
#include <string>

#include "certificate.h"
#include "problems.h"
#include "span_certificate.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

TrainingSpec budgeted(Formulation formulation, KernelName kernel, Shape shape, int budget) {
  TrainingSpec spec = clouds(formulation, kernel, shape, 1);
  spec.tuning = tiny_tuning();
  spec.max_support_vectors = budget;
  return spec;
}

/// The certificate is for machines that minimise the objective, which a weak one may give up.
TrainingSpec with_no_weak_machine(TrainingSpec spec) {
  spec.tuning.basis.weak_share = spec.tuning.basis.small_weak_share = std::numeric_limits<double>::infinity();
  spec.tuning.basis.crowded_share = 1;
  return spec;
}

const std::vector<Machine>& machines_of(const TrainingResult& result) {
  REQUIRE_FALSE(result.outcomes.front().failure);
  return result.outcomes.front().machines;
}

int vector_count(const TrainingResult& result) {
  std::set<int> rows;
  for (const Machine& machine : machines_of(result))
    rows.insert(machine.support.begin(), machine.support.end());
  return static_cast<int>(rows.size());
}

bool same(const Machine& a, const Machine& b) {
  return a.support == b.support && a.coef == b.coef && a.intercept == b.intercept && a.status == b.status;
}

bool same(const TrainingResult& a, const TrainingResult& b) {
  return std::ranges::equal(machines_of(a), machines_of(b),
                            [](const Machine& x, const Machine& y) { return same(x, y); });
}

PathCounts certified_paths(const TrainingSpec& spec) {
  const TrainingResult result = train(with_no_weak_machine(spec));
  CHECK(span_faults(spec, result) == no_faults);
  return result.paths;
}

double accuracy(const TrainingSpec& spec, const TrainingResult& result) {
  const std::vector<double> predicted = Predictor::of(model_of(spec, result))->classify(spec.X);
  int right = 0;
  for (int row = 0; row < spec.X.rows; ++row) right += static_cast<int>(predicted[row] == spec.targets[row]);
  return 1.0 * right / spec.X.rows;
}

}  // namespace

TEST_CASE("reduced: each machine is the best in its span, under every kernel") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::svr);
  const KernelName kernel = GENERATE(from_range(kernels));
  const int budget = GENERATE(2, 20);
  CAPTURE(formulation, kernel, budget);
  // With fewer columns than vectors, the linear kernel would need no span.
  const Shape wide{.rows = 400, .columns = 25, .apart = 0.2};
  TrainingSpec spec = budgeted(formulation, kernel, kernel == KernelName::linear ? wide : Shape{400}, budget);
  spec.scaling = ScalingRule::standard;
  for (int row = 0; row < spec.X.rows; ++row) spec.sample_weight.push_back(row % 4);
  const PathCounts paths = certified_paths(spec);
  CHECK(paths[Path::newton_sample] > 0);
  CHECK(paths[budget == 2 ? Path::probed_basis : Path::plain_basis] == (budget == 2 ? 1 : 3));
}

TEST_CASE("reduced: a fit is certified where nearly every row lies on the margin") {
  TrainingSpec spec = budgeted(Formulation::svc, KernelName::rbf, {.rows = 1500, .apart = 0}, 12);
  spec.class_weight = {1, 0.3};
  CHECK(certified_paths(spec)[Path::multiplier_update] > 0);
}

TEST_CASE("reduced: the certificate finds a machine that is a little off") {
  const TrainingSpec spec = budgeted(Formulation::svc, KernelName::rbf, {.rows = 400}, 12);
  TrainingResult result = train(spec);
  for (double& coef : result.outcomes.front().machines.front().coef) coef *= 0.8;
  CHECK(span_faults(spec, result).find("objective's excess") != std::string::npos);
}

TEST_CASE("reduced: a budget that holds the exact solution gives its bits, and one vector fewer does not") {
  const int classes = GENERATE(2, 3);
  TrainingSpec spec =
      budgeted(Formulation::svc, KernelName::rbf, {.rows = 600, .classes = classes, .apart = 3}, 600);
  const TrainingResult exact = train(spec);
  CHECK(exact.paths[Path::pilot] == 0);
  spec.max_support_vectors = vector_count(exact);
  const TrainingResult within = train(spec);
  CHECK(within.paths[Path::pilot] > 0);
  CHECK(same(within, exact));
  --spec.max_support_vectors;
  certified_paths(spec);
}

TEST_CASE("reduced: classes share one basis, whichever pairs are wanted") {
  TrainingSpec spec =
      budgeted(Formulation::svc, KernelName::rbf, {.rows = 500, .classes = 5}, GENERATE(3, 40));
  spec.class_weight = {1, 2, 0.5, 1, 3};
  certified_paths(spec);
  spec.kernel.gamma = 30;
  spec.gamma_rule = GammaRule::given;
  spec.tuning.basis.crowded_share = GENERATE(0.0, 1.0);
  const TrainingResult all = train(spec);
  CHECK(all.paths[Path::class_machine] == 5);
  spec.pairs = {{3, 7}};
  const TrainingResult some = train(spec);
  CHECK(same(machines_of(some)[0], machines_of(all)[3]));
  CHECK(same(machines_of(some)[1], machines_of(all)[7]));
}

TEST_CASE("reduced: machines that shrink to their intercepts are mended") {
  const int classes = GENERATE(2, 5);
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf,
                             {.rows = 601, .columns = 8, .classes = classes, .apart = 2}, 1);
  spec.kernel.gamma = 2;
  spec.gamma_rule = GammaRule::given;
  spec.max_support_vectors = 4 * classes;
  spec.tuning.basis.crowded_share = 1;
  const TrainingResult result = train(spec);
  CHECK(result.paths[Path::moved_intercept] > 0);
  CHECK(result.paths[Path::class_machine] == (classes > 2 ? classes : 0));
  CHECK(vector_count(result) <= spec.max_support_vectors);
  CHECK(accuracy(spec, result) > accuracy(spec, train(with_no_weak_machine(spec))) + 0.15);
}

TEST_CASE("reduced: pairs whose rows are nearly all support vectors lose nothing by being skipped") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf,
                             {.rows = 600, .columns = 40, .classes = 6, .apart = 0.7}, GENERATE(1, 2, 3));
  spec.kernel.gamma = 0.08;
  spec.gamma_rule = GammaRule::given;
  spec.max_support_vectors = 60;
  const TrainingResult skipping = train(spec);
  CHECK(skipping.paths[Path::skipped_pair] == 15);
  for (const Machine& machine : machines_of(skipping)) CHECK(machine.violation <= spec.tol);
  spec.tuning.basis.crowded_share = 1;
  const TrainingResult trying = train(spec);
  CHECK(2 * skipping.paths[Path::newton_step] < trying.paths[Path::newton_step]);
  CHECK(accuracy(spec, skipping) > accuracy(spec, trying) - 0.03);
}

TEST_CASE("reduced: a linear budget above the columns holds the exact w, however they are scaled") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::svr);
  TrainingSpec spec = unscaled(formulation, {.rows = 300, .columns = 6, .classes = 3}, GENERATE(1, 2, 3));
  const std::vector<double> exact = Predictor::of(model_of(spec, train(spec)))->decision_values(spec.X);
  spec.max_support_vectors = 7;
  const TrainingResult result = train(spec);
  CHECK(vector_count(result) == 7);
  CHECK(Predictor::of(model_of(spec, result))->decision_values(spec.X) == exact);
  for (const Machine& machine : machines_of(result)) {
    CHECK(machine.status == Status::approximate);
    for (int c = 0; c < 6; ++c) {
      const auto cell = [&](int s) { return spec.X.values[(machine.support[s] * 6) + c]; };
      double sum = 0;
      double size = 0;
      for (int s = 0; s < 7; ++s) {
        sum += machine.coef[s] * (cell(s) - cell(0));
        size += std::abs(machine.coef[s] * (cell(s) - cell(0)));
      }
      CHECK(std::abs(sum - machine.weights[c]) <= 1e-7 * size);
    }
  }
}

TEST_CASE("reduced: each penalty of a path gets the machine that it would get alone") {
  TrainingSpec spec = budgeted(Formulation::svr, KernelName::rbf, {.rows = 300}, 10);
  spec.path = {{.C = 0.1}, {.C = 10, .epsilon = 0.3}};
  const TrainingResult both = train(spec);
  CHECK(span_faults(spec, both, 0) == no_faults);
  CHECK(span_faults(spec, both, 1) == no_faults);
  spec.path.erase(spec.path.begin());
  CHECK(same(machines_of(train(spec))[0], both.outcomes[1].machines[0]));
}

TEST_CASE("reduced: most rows are set aside, and neither the cache, the slicing nor sparsity changes a bit") {
  TrainingSpec spec = budgeted(Formulation::svc, KernelName::rbf, {.rows = 2000, .apart = 2}, 12);
  const TrainingResult result = train(spec);
  CHECK(span_faults(spec, result) == no_faults);
  CHECK(result.paths[Path::conjugate_gradient_step] > 0);
  CHECK(result.paths[Path::set_aside] > 0);
  CHECK(result.paths[Path::whitening] == 0);
  CHECK(result.paths[Path::double_features] == 0);
  spec.cache_bytes = 0;
  spec.X = to_sparse(spec.X);
  CHECK(same(train(spec, 1000), result));
}

TEST_CASE("reduced: a smooth kernel under a large C gets double precision and a whitened Hessian") {
  TrainingSpec spec = budgeted(Formulation::svr, KernelName::rbf, {.rows = 300, .columns = 2}, 24);
  spec.kernel.gamma = 0.01;
  spec.path = {{.C = 1e6}};
  const PathCounts paths = certified_paths(spec);
  CHECK(paths[Path::double_features] == 1);
  CHECK(paths[Path::whitening] > 0);
}

TEST_CASE("reduced: coarse columns that say too little for any w make a short problem") {
  Random random(GENERATE(1, 2, 3));
  TrainingSpec spec{.X = {.rows = 20'000, .columns = 2}, .class_count = 2, .max_support_vectors = 100};
  spec.gamma_rule = GammaRule::scale;
  for (int row = 0; row < spec.X.rows; ++row) {
    const double hour = random.below(12);
    spec.X.values.insert(spec.X.values.end(), {std::pow(1.1, random.below(40) * random.uniform()), hour / 4});
    spec.X.values[2 * row] = std::round(spec.X.values[2 * row] * 4) / 8;
    spec.targets.push_back(random.chance(0.08 + (0.02 * hour)) ? 1 : 0);
  }
  const TrainingResult result = train(spec);
  const Machine& machine = machines_of(result)[0];
  CHECK(machine.status == Status::approximate);
  // That is the loss of f = −1.
  CHECK(std::abs((machine.primal_objective / (2.0 * std::ranges::count(spec.targets, 1.0))) - 1) < spec.tol);
  CHECK(machine.iterations < 100);
  // As many distinct rows would start from a sample.
  CHECK(result.paths[Path::newton_sample] == 0);
}

TEST_CASE("reduced: a tiny C still separates the classes") {
  TrainingSpec spec = budgeted(Formulation::svc, KernelName::rbf, {.rows = 400, .apart = 3}, 400);
  spec.path = {{.C = 1e-6}};
  const double exact = accuracy(spec, train(spec));
  spec.max_support_vectors = 20;
  CHECK(accuracy(spec, train(spec)) > exact - 0.03);
}

TEST_CASE("reduced: whenever time runs out, the model keeps to the budget and predicts") {
  TrainingSpec spec =
      budgeted(Formulation::svc, KernelName::rbf, {.rows = 900, .classes = 3, .apart = 2}, 20);
  // A sketch of a dozen rows would be as good as its luck.
  spec.tuning.newton.least_sample_rows = 200;
  const double full = accuracy(spec, train(spec));
  int sketches = 0;
  for (int work = 30'000; work < 10'000'000; work += work / 2) {
    CAPTURE(work);
    const auto trainer = Trainer::of_kernel_machines(spec);
    double fraction = 0;
    bool ended = false;
    for (int slice = 0; slice < work / 1e4 && !ended; ++slice) {
      ended = trainer->run(1e4);
      CHECK(trainer->progress().fraction >= fraction - 1e-12);
      fraction = trainer->progress().fraction;
    }
    if (ended) break;
    trainer->expire();
    while (!trainer->run(1e4)) {
    }
    const TrainingResult& result = trainer->result();
    CHECK(vector_count(result) <= 20);
    sketches += result.paths[Path::sketch];
    // Until the pilot has ended, some pairs have not been looked at.
    if (fraction >= 0.2) CHECK(accuracy(spec, result) > full - 0.03);
  }
  CHECK(sketches > 0);
}

TEST_CASE("reduced: the gap counts the error of an intercept that has strayed far") {
  const int seed = GENERATE(4676, 10974);
  TrainingSpec spec = degenerate(seed);
  spec.tuning = tiny_tuning();
  spec.max_support_vectors = 2 + (seed % 11);
  CHECK(span_faults(spec, train(with_no_weak_machine(spec))) == no_faults);
}

TEST_CASE("reduced: degenerate problems get a certified answer, or a refusal that fits") {
  const char* asked = std::getenv("WIDEMARGIN_PROBLEMS");
  const int problems = asked != nullptr ? std::stoi(asked) : 3000;
  int approximate = 0;
  int refused = 0;
  for (int seed = 0; seed < problems; ++seed) {
    CAPTURE(seed);
    TrainingSpec spec = degenerate(seed);
    const bool has_budget = spec.formulation == Formulation::svc || spec.formulation == Formulation::svr;
    if (!has_budget || std::isinf(spec.path.front().C)) continue;
    spec.tuning = tiny_tuning();
    spec.max_support_vectors = 2 + (seed % 11);
    const TrainingResult result = train(with_no_weak_machine(spec));
    // Weak machines are mended, and never refused.
    CHECK(train(spec).outcomes.front().failure.has_value() == result.outcomes.front().failure.has_value());
    if (result.outcomes.front().failure) {
      CHECK(largest_sum(spec, result) > 1e9);
      ++refused;
    } else if (machines_of(result)[0].status == Status::approximate && machines_of(result)[0].has_weights()) {
      CHECK(vector_count(result) <= spec.max_support_vectors);
      spec.max_support_vectors = spec.X.rows;
      const std::vector<double> f = Predictor::of(model_of(spec, result))->decision_values(spec.X);
      const std::vector<double> exact = Predictor::of(model_of(spec, train(spec)))->decision_values(spec.X);
      CHECK(
          std::ranges::equal(f, exact, [&](double a, double b) { return std::abs(a - b) < spec.tol / 10; }));
    } else if (machines_of(result)[0].status == Status::approximate) {
      CHECK(span_faults(spec, result) == no_faults);
      ++approximate;
    } else {
      CHECK(faults(spec, result) == no_faults);
      CHECK(vector_count(result) <= spec.max_support_vectors);
    }
  }
  CHECK(approximate > problems / 10);
  CHECK(refused < approximate / 10);
}
