#include "problems.h"

#include <cmath>
#include <limits>
#include <utility>

namespace widemargin::test {
namespace {

bool has_classes(Formulation formulation) {
  return formulation == Formulation::svc || formulation == Formulation::nu_svc;
}

void spoil(Matrix& X, Random& random) {
  const auto cell = [&X](int row, int column) -> double& { return X.values[(row * X.columns) + column]; };
  const bool on_grid = random.chance(0.4);
  const bool collinear = random.chance(0.25);
  const bool constant = random.chance(0.2);
  const double repeats = random.pick({0.0, 0.0, 0.3, 1.0});
  const double unit = random.pick({1.0, 1.0, 1.0, 1e-4, 100.0});
  const double offset = random.pick({0.0, 0.0, 0.0, 30.0});
  for (int row = 0; row < X.rows; ++row) {
    const int original = row > 1 && random.chance(repeats) ? random.below(row) : row;
    for (int column = 0; column < X.columns; ++column) {
      double& x = cell(row, column);
      x = ((on_grid ? std::round(x) : x) + offset) * unit;
      if (collinear) x = cell(row, 0) * (column + 1);
      if (constant && column == X.columns - 1) x = unit;
      x = cell(original, column);
    }
  }
}

}  // namespace

TrainingSpec clouds(Formulation formulation, KernelName kernel, Shape shape, std::uint64_t seed) {
  Random random(seed);
  TrainingSpec spec{.X = {.rows = shape.rows, .columns = shape.columns}, .formulation = formulation};
  spec.kernel = {.name = kernel, .gamma = 1 / (shape.columns * shape.density), .coef0 = 1};
  if (kernel == KernelName::sigmoid)
    spec.kernel = {.name = kernel, .gamma = spec.kernel.gamma / 4, .coef0 = -0.5};
  spec.class_count = has_classes(formulation) ? shape.classes : 0;
  for (int row = 0; row < shape.rows; ++row) {
    const int label = row % shape.classes;
    double sum = 0;
    for (int column = 0; column < shape.columns; ++column) {
      const double x = random.noise() + (shape.apart * std::cos((6.28 * label / shape.classes) + column));
      spec.X.values.push_back(random.chance(shape.density) ? x : 0);
      sum += spec.X.values.back();
    }
    if (formulation == Formulation::one_class) continue;
    spec.targets.push_back(has_classes(formulation) ? label : std::sin(sum) + (0.2 * random.noise()));
  }
  return spec;
}

TrainingSpec unscaled(Formulation formulation, Shape shape, std::uint64_t seed) {
  TrainingSpec spec = clouds(formulation, KernelName::linear, shape, seed);
  Random random(seed + 1);
  for (int column = 0; column < shape.columns; ++column) {
    const double unit = column == 0 ? 1e6 : random.pick({0.01, 1.0, 30.0, 1e4, 1e6, 1e8});
    const double offset = column == 0 ? 1.7e9 : random.pick({0.0, 3.0}) * unit;
    const bool is_flag = column > 0 && random.chance(0.2);
    const bool is_repeat = column > 1 && random.chance(0.1);
    for (int row = 0; row < shape.rows; ++row) {
      double& x = spec.X.values[(row * shape.columns) + column];
      x = is_flag ? static_cast<double>(x > 0) : offset + (unit * x);
      if (is_repeat) x = spec.X.values[(row * shape.columns) + column - 1];
    }
  }
  const bool has_quantity = formulation == Formulation::svr || formulation == Formulation::nu_svr;
  for (double& target : spec.targets) target = has_quantity ? std::round(4e5 + (1e5 * target)) : target;
  spec.path.front() = {random.pick({0.01, 1.0, 1000.0}), random.pick({0.1, 0.5, 0.8}),
                       random.pick({0.1, 1000.0})};
  return spec;
}

TrainingSpec degenerate(std::uint64_t seed) {
  Random random(seed);
  const Formulation formulation = formulations.at(random.below(formulations.size()));
  const KernelName kernel = kernels.at(random.below(kernels.size()));
  // Past 100 rows, the solver starts in single precision and does not finish exactly.
  const Shape shape{.rows = random.chance(0.05) ? 101 + random.below(60) : 2 + random.below(30),
                    .columns = 1 + random.below(4),
                    .apart = random.pick({0.0, 1.0, 4.0})};
  TrainingSpec spec = clouds(formulation, kernel, shape, seed);
  spoil(spec.X, random);
  spec.kernel.gamma *= random.pick({1.0, 1.0, 1e-6, 1e-2, 1e2, 1e6});
  spec.kernel.degree = 1 + random.below(4);
  if (random.chance(0.3)) spec.kernel.coef0 = 0;
  spec.scaling =
      random.pick({ScalingRule::none, ScalingRule::none, ScalingRule::standard, ScalingRule::range});
  Penalty& penalty = spec.path.front();
  penalty = {random.pick({1e-8, 1e-2, 1.0, 1.0, 1e3, 1e7}), random.pick({1e-6, 0.05, 0.5, 0.9, 1.0}),
             random.pick({0.0, 0.1, 10.0})};
  if (formulation == Formulation::svc && random.chance(0.25))
    penalty.C = std::numeric_limits<double>::infinity();
  if (random.chance(0.3)) {
    for (int row = 0; row < shape.rows; ++row)
      spec.sample_weight.push_back(row < 2 ? 1 : random.pick({0.0, 0.1, 1.0, 7.0}));
  }
  return spec;
}

TrainingSpec by_hand(std::vector<double> cells, std::vector<double> classes, double C) {
  return {.X = {.rows = static_cast<int>(classes.size()), .columns = 2, .values = std::move(cells)},
          .targets = std::move(classes),
          .class_count = 2,
          .kernel = {.name = KernelName::linear},
          .path = {{.C = C}}};
}

Tuning tiny_tuning() {
  Tuning tuning;
  tuning.plan.exact_rows = 8;
  tuning.cache.rows_at_unit_cost = 60;
  tuning.cache.most_rows = 48;
  tuning.cache.linear_rows = 32;
  tuning.sample.least_rows = 40;
  tuning.sample.stride = 5;
  tuning.sample.band_rows = 4;
  tuning.shrinking.least_fresh = 16;
  tuning.working_set.largest = 32;
  tuning.working_set.least_fresh = 8;
  tuning.working_set.whole_first_size = 24;
  tuning.race.first_trial_work = 1000;
  tuning.newton.least_sample_rows = 12;
  tuning.newton.least_class_rows = 3;
  tuning.newton.rows_per_feature = 2;
  tuning.newton.sample_growth = 4;
  tuning.basis.greedy_vectors = 8;
  tuning.basis.probed_vectors = 4;
  tuning.basis.least_machine_vectors = 6;
  tuning.basis.cache_bytes = 0;
  return tuning;
}

Matrix to_sparse(const Matrix& dense) {
  Matrix sparse{.rows = dense.rows, .columns = dense.columns, .indptr = {0}};
  for (int row = 0; row < dense.rows; ++row) {
    for (int column = 0; column < dense.columns; ++column) {
      const double x = dense.values[(row * dense.columns) + column];
      if (x == 0) continue;
      sparse.values.push_back(x);
      sparse.indices.push_back(column);
    }
    sparse.indptr.push_back(static_cast<int>(sparse.values.size()));
  }
  return sparse;
}

TrainingResult train(TrainingSpec spec, double slice) {
  const auto trainer = Trainer::of_kernel_machines(std::move(spec));
  while (!trainer->run(slice)) {
  }
  return trainer->result();
}

Model model_of(const TrainingSpec& spec, const TrainingResult& result) {
  Model model{spec.kernel, result.scaling, result.origin, spec.X, false};
  model.rule.class_count = spec.class_count;
  model.coef_sum_to_zero = spec.formulation != Formulation::one_class;
  model.kernel.gamma = result.gamma;
  for (const Machine& machine : result.outcomes.front().machines) {
    model.machines.push_back(machine);
    model.needs_double = model.needs_double || machine.needs_double;
  }
  return model;
}

}  // namespace widemargin::test
