// Looking inside a small two-class C-SVC problem.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "widemargin/training.h"

namespace widemargin {

struct PairStep {
  int i = 0;
  int j = 0;
  std::vector<double> alpha;
  double intercept = 0;
  double dual_objective = 0;
  double violation = 0;
};

/// The solver's SMO steps from a = 0, one at a time.
class Tracer {
 public:
  explicit Tracer(TrainingSpec spec);
  ~Tracer();

  /// Nothing once the violation is within `tol`. A hard margin with no solution never gets there.
  std::optional<PairStep> next();

 private:
  class State;
  std::unique_ptr<State> state_;
};

struct DualCheck {
  bool feasible = false;
  bool optimal = false;
  /// Σat.
  double balance = 0;
  /// `coef` is empty unless the kernel is linear.
  LinearForm form;
  double dual_objective = 0;
  double primal_objective = 0;
  std::vector<double> violations;
  /// The least and the greatest intercept under which every row meets its condition.
  std::vector<double> intercept_range;
  /// Empty if there is none.
  std::vector<double> optimum_near;
};

/// Marks someone's multipliers by the KKT conditions. If they are optimal, `optimum_near` is another optimum
/// that lies within `allowance` of each of `wanted`.
DualCheck check_dual(TrainingSpec spec, std::span<const double> alpha, std::span<const double> wanted = {},
                     double allowance = 0);

}  // namespace widemargin
