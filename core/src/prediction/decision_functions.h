// The f of every machine of a model, packed for many rows.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "kernel/space.h"
#include "support/numbers.h"
#include "widemargin/prediction.h"

namespace widemargin {

/// The model's support vectors, in its frame.
Space space_of(const Model& model);

class DecisionFunctions {
 public:
  /// Gets f under every machine, row by row, for the next few rows.
  using Visitor = std::function<void(std::span<const double> values)>;

  /// For machines that are sums over support vectors.
  static std::unique_ptr<DecisionFunctions> kernel_sums(Model model);
  /// For the linear kernel. Machines without `weights` are summed into them.
  static std::unique_ptr<DecisionFunctions> hyperplanes(Model model);

  virtual ~DecisionFunctions() = default;

  virtual void evaluate(Matrix X, const Visitor& visit) = 0;
  /// Only hyperplanes have one.
  [[nodiscard]] virtual LinearForm linear_form(int /*machine*/) const { return {}; }
  [[nodiscard]] virtual double norm_squared(int machine) const = 0;

 protected:
  /// How many rows have values that fit in the processor's cache.
  static constexpr int rows_per_visit(int machines) { return round_up(1 + ((1 << 14) / machines), 8); }
};

}  // namespace widemargin
