// An independent check of a linear machine, from the equations alone and in long double.
#pragma once

#include <vector>

#include "primal/losses.h"
#include "primal/solution.h"

namespace widemargin::test {

struct LinearCertificate {
  /// P(w), P(0), and D(β), which no w can go below.
  double primal;
  double primal_at_zero;
  double dual;

  /// The gap over what the promise measures it against.
  [[nodiscard]] double violation() const;
};

/// `X` is dense and unscaled. β is first moved into the dual's feasible set, so the bound holds whatever it
/// is.
LinearCertificate certify_linear(const Matrix& X, const Scaling& scaling,
                                 const primal::LinearProblem& problem, bool l1,
                                 const primal::Solution& solution);

}  // namespace widemargin::test
