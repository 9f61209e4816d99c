// Σ coef k(support, x) for many x, without storing kernel values. It predicts, and it updates gradients.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/panel.h"
#include "kernel/space.h"
#include "support/task.h"

namespace widemargin {

class Evaluator {
 public:
  /// Each `support` names points of the space, which must outlive the evaluator. Intercepts are left out.
  static std::unique_ptr<Evaluator> create(const Space& space, std::span<const Expansion> expansions,
                                           bool precise, Queries queries = Queries::any);

  virtual ~Evaluator() = default;

  /// sums[r × expansions + e] += expansion e at rows[r] of `from`.
  virtual void add(const Points& from, std::span<const int> rows, double* sums) = 0;
  /// The work of one row.
  [[nodiscard]] virtual double cost() const = 0;
};

/// values[r × expansions + e] = expansion e, intercept included, at rows[r] of `from`.
void evaluate(Evaluator& evaluator, std::span<const Expansion> expansions, const Points& from,
              std::span<const int> rows, std::vector<double>& values);

/// The rows that are still evaluated once time is up: enough to place an intercept.
inline constexpr int rows_after_expiry = 128;

/// sums[r] += `expansion` at the space's member rows[r], in slices.
Task add_expansion(const Space& space, const Expansion& expansion, bool precise, std::span<const int> rows,
                   double* sums, Budget& budget, Queries queries = Queries::members);

/// Whether a ‖w‖² from kernel values in single or double precision is within a hundredth of the truth.
bool norm_is_resolved(const Space& space, const Expansion& expansion, bool precise, double norm_squared);

/// It sums in double precision, and again in twice that if it must.
Task measure_norm(const Space& space, const Expansion& expansion, double& norm_squared, Budget& budget);

}  // namespace widemargin
