#include "linear_certificate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace widemargin::test {
namespace {

using Real = long double;

Real cell(const Matrix& X, const Scaling& scaling, int row, int column) {
  if (column == X.columns) return 1;
  const Real value = X.values[(row * X.columns) + column];
  return scaling.factor.empty() ? value : (value - scaling.center[column]) * scaling.factor[column];
}

struct Term {
  Real y;
  Real cost;
};

Term term_of(const primal::LinearProblem& problem, int row) {
  const Real weight = problem.weight(row);
  if (problem.shape.two_sided) return {problem.targets[row], problem.cost * weight};
  if (problem.positive[problem.class_of(row)] != 0) return {1, problem.positive_cost * weight};
  return {-1, problem.cost * weight};
}

Real loss_of(const primal::LinearProblem& problem, Term term, Real f, Real rounding = 0) {
  Real excess = problem.shape.two_sided ? std::abs(term.y - f) - problem.shape.epsilon : 1 - (term.y * f);
  excess -= rounding;
  if (excess <= 0) return 0;
  return term.cost * (problem.shape.squared ? excess * excess : excess);
}

}  // namespace

double LinearCertificate::violation() const {
  if (primal <= dual) return 0;
  return (primal - dual) / std::min(primal, std::max(primal_at_zero - primal, primal / 1000));
}

LinearCertificate certify_linear(const Matrix& X, const Scaling& scaling,
                                 const primal::LinearProblem& problem, bool l1,
                                 const primal::Solution& solution) {
  Real primal = 0;
  Real primal_at_zero = 0;
  Real linear_part = 0;
  Real quadratic_part = 0;
  std::vector<Real> sum(X.columns + 1);
  for (int row = 0; row < X.rows; ++row) {
    const Term term = term_of(problem, row);
    Real beta = solution.multipliers[row];
    if (!problem.shape.two_sided && beta * term.y < 0) beta = 0;
    if (!problem.shape.squared) beta = std::clamp(beta, -term.cost, term.cost);
    Real f = 0;
    Real magnitude = 0;
    for (int column = 0; column <= X.columns; ++column) {
      f += solution.weights[column] * cell(X, scaling, row, column);
      magnitude += std::abs(solution.weights[column] * cell(X, scaling, row, column));
      sum[column] += beta * cell(X, scaling, row, column);
    }
    // No w in double precision can put f on a kink more exactly than this.
    primal += loss_of(problem, term, f, 8 * std::numeric_limits<double>::epsilon() * magnitude);
    primal_at_zero += loss_of(problem, term, 0);
    linear_part += (beta * term.y) - (problem.shape.epsilon * std::abs(beta));
    if (problem.shape.squared) quadratic_part += beta * beta / (4 * term.cost);
  }
  Real largest = 1;
  for (int column = 0; column <= X.columns; ++column) {
    const Real weight = solution.weights[column];
    primal += l1 ? std::abs(weight) : weight * weight / 2;
    if (l1) {
      largest = std::max(largest, std::abs(sum[column]));
    } else {
      quadratic_part += sum[column] * sum[column] / 2;
    }
  }
  const Real dual = (linear_part / largest) - (quadratic_part / largest / largest);
  return {static_cast<double>(primal), static_cast<double>(primal_at_zero), static_cast<double>(dual)};
}

}  // namespace widemargin::test
