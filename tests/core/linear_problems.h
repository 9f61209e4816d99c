// Seeded problems for the linear solvers, and a way to solve them.
#pragma once

#include <cmath>
#include <vector>

#include "primal/linear_solver.h"
#include "problems.h"
#include "support/numbers.h"
#include "training/training_set.h"

namespace widemargin::test {

inline double power_of_ten(Random& random, double from, double to) {
  return std::pow(10, from + (random.uniform() * (to - from)));
}

struct LinearCase {
  /// Dense.
  Matrix X;
  std::vector<double> targets;
  std::vector<double> weights;
  /// 0 for regression.
  int classes = 2;
  double C = 1;
  double epsilon = 0;
  bool squared = true;
  bool l1 = false;
  ScalingRule scaling = ScalingRule::none;
  double tol = 1e-3;
  double max_iterations = infinity;
  Tuning tuning;

  [[nodiscard]] primal::LinearProblem problem(int machine) const {
    std::vector<int> positive(classes);
    if (classes > 0) positive[machine] = 1;
    return {targets, weights, positive, C, C, {classes == 0, squared, classes == 0 ? epsilon : 0}};
  }
};

/// Rows of about unit length, with a share `filled` of non-zeros, and targets that follow them with noise.
inline LinearCase make_linear_case(Random& random, int rows, int columns, int classes, double filled = 1,
                                   double noise = 0.3) {
  LinearCase made{.X = {.rows = rows, .columns = columns}, .classes = classes};
  std::vector<double> truth(columns);
  for (double& weight : truth) weight = random.noise();
  for (int row = 0; row < rows; ++row) {
    double f = noise * random.noise();
    for (int column = 0; column < columns; ++column) {
      const double value = random.chance(filled) ? (random.noise() + 0.5) / std::sqrt(filled * columns) : 0;
      made.X.values.push_back(value);
      f += value * truth[column];
    }
    made.targets.push_back(classes == 0 ? f
                                        : std::clamp(std::floor(f + (classes / 2.0)), 0.0, classes - 1.0));
  }
  return made;
}

struct LinearAnswer {
  Scaling scaling;
  std::vector<primal::Solution> solutions;
  PathCounts paths;
};

/// Solves for `machines` together, from `starts` if there are any, in slices of `work`.
inline LinearAnswer solve_linear(const LinearCase& given, const std::vector<int>& machines = {1},
                                 std::vector<primal::Solution> starts = {}, double work = infinity) {
  Budget budget;
  const auto finish = [&](Task task) {
    for (budget.grant(work); !task.run(budget);) budget.grant(work);
  };
  LinearAnswer answer{.solutions = std::move(starts)};
  Matrix X = given.X;
  const std::vector<int> rows = sequence(X.rows);
  if (given.scaling != ScalingRule::none) {
    ColumnStatistics statistics;
    const std::vector<double> ones(X.rows, 1);
    finish(statistics.measure(X, rows, ones, budget));
    answer.scaling = statistics.scaling(given.scaling);
  }
  primal::Design design;
  const Context context{budget, given.tuning, answer.paths};
  finish(design.prepare(X, &X, rows, answer.scaling, false, context));
  std::vector<primal::LinearProblem> problems;
  problems.reserve(machines.size());
  for (const int machine : machines) problems.push_back(given.problem(machine));
  answer.solutions.resize(machines.size());
  primal::LinearSolver solver(context, design, given.l1, {given.tol, given.max_iterations}, true);
  finish(solver.solve(problems, answer.solutions));
  return answer;
}

/// Any shape, loss and option, often with columns that are unscaled, offset, constant or repeated.
inline LinearCase make_awkward_linear_case(int seed) {
  Random random(seed);
  const int rows = 2 + static_cast<int>(power_of_ten(random, 0, 2.4));
  const int columns = static_cast<int>(power_of_ten(random, 0, 2.1));
  const int classes = random.chance(0.4) ? 0 : 2;
  const double filled = random.chance(0.3) ? 0.1 : 1;
  LinearCase made = make_linear_case(random, rows, columns, classes, filled, random.chance(0.3) ? 0 : 0.5);
  const bool unscaled = random.chance(0.5);
  for (int column = 0; column < columns; ++column) {
    const double factor = unscaled && random.chance(0.5) ? power_of_ten(random, -3, 5) : 1;
    const double offset = unscaled && random.chance(0.1) ? factor * power_of_ten(random, 0, 2) : 0;
    const int oddity = random.below(30);
    for (int row = 0; row < rows; ++row) {
      double& value = made.X.values[(row * columns) + column];
      value = (value * factor) + offset;
      if (oddity == 0) value = offset;
      if (oddity == 1) value = made.X.values[row * columns];
      if (oddity == 2) value = std::round(value);
    }
  }
  if (random.chance(0.2)) std::copy_n(made.X.values.begin(), columns, made.X.values.begin() + columns);
  if (classes == 0) {
    const double unit = random.chance(0.5) ? power_of_ten(random, -2, 4) : 1;
    const double mean = random.chance(0.3) ? 5 : 0;
    for (double& target : made.targets) target = (target + mean) * unit;
    made.epsilon = random.chance(0.5) ? 0 : unit * random.uniform();
  }
  if (random.chance(0.3)) {
    for (int row = 0; row < rows; ++row) made.weights.push_back(power_of_ten(random, -1, 1));
  }
  made.C = power_of_ten(random, -3, 3);
  made.squared = random.chance(0.5);
  made.l1 = random.chance(0.3);
  if (random.chance(0.3)) made.scaling = random.chance(0.5) ? ScalingRule::standard : ScalingRule::range;
  if (random.chance(0.2)) made.tol = 1e-6;
  if (random.chance(0.3)) made.tuning.linear.newton_columns = 0;
  if (random.chance(0.1)) made.tuning.linear.most_factored_columns = 0;
  return made;
}

}  // namespace widemargin::test
