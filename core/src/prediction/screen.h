// A label needs only the signs of f, and most rows lie far from the boundary. So rows first get rough values,
// with a bound on their error, and only those whose vote is in doubt are evaluated in full.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/evaluator.h"

namespace widemargin {

class Screen {
 public:
  /// For a machine for each pair of classes. The space and the machines must outlive it.
  Screen(const Space& space, std::span<const Expansion> machines, int classes, bool needs_double);

  /// Whether it has values that are quicker than the model's own, and near enough to settle most rows.
  [[nodiscard]] bool pays() const { return evaluator_ != nullptr; }
  /// Gives all of `points` rough values, as `evaluate` lays them out, and returns those that are in doubt.
  std::vector<int> evaluate(const Points& points, std::vector<double>& values);

 private:
  /// A machine's bound on |rough f − f| is the sum of each of these times the row's own.
  struct Errors {
    double rounding = 0;
    double integers = 0;
    double level = 0;
  };

  [[nodiscard]] Errors errors_of(const Points& points, int point) const;
  static double bound(const Errors& machine, const Errors& row);
  [[nodiscard]] double typical_bound() const;
  bool has_sure_winner(const double* values, const Errors& row);

  const Space* space_;
  std::span<const Expansion> machines_;
  std::vector<Errors> errors_;
  std::unique_ptr<Evaluator> evaluator_;
  /// For each class: the votes that it is sure of, and those that it may get.
  std::vector<int> sure_;
  std::vector<int> possible_;
};

}  // namespace widemargin
