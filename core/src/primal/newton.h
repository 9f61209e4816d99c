// The one Newton method. It minimises a penalty on x, plus the losses of the examples' f = x·φ.
//
// It is an augmented Lagrangian method (Li, Sun and Toh, 2018): Newton steps with a line search on a smoothed
// loss, which is recentred and narrowed whenever x has settled. It works in double precision, and is
// indifferent to the scale of the features. Growing samples bring x close before all examples are read.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "primal/design.h"
#include "primal/iterate.h"
#include "primal/solution.h"

namespace widemargin::primal {

/// The penalty on x, and with it the way to a Newton direction.
class Regulariser {
 public:
  virtual ~Regulariser() = default;

  struct Measurement {
    double penalty = 0;
    /// The duality gap, if Σβ is what any free intercept asks.
    double gap = 0;
  };
  virtual Measurement measure(const Iterate& at) = 0;

  /// After `measure`: sets the direction, the slopes of f along it, and the `decrement` that it promises.
  virtual Task find_direction(Iterate& at, double& decrement) = 0;
  /// That of the penalty less `pull`·x, a step along the direction.
  [[nodiscard]] virtual Slope slope(double step) const = 0;
  /// Hears how long a step was.
  virtual void record_step(double step) = 0;
  /// Hears that a step promised next to nothing.
  virtual void record_idle_step() {}
  /// Whether a whole step puts weights exactly on zero. No step is then longer, and the last is whole.
  [[nodiscard]] virtual bool is_sparse() const { return false; }
};

/// ½xᵀRx, with directions to the relative accuracy `forcing`. Given the `mean_squares` of the features, a
/// diagonal serves until a factor pays.
std::unique_ptr<Regulariser> ridge(const Context& context, Features& features, double forcing,
                                   std::span<const double> mean_squares = {});
/// ‖x‖₁. It keeps the design's columns in `transposed`, which starts empty and may serve many machines.
std::unique_ptr<Regulariser> lasso(const Context& context, const Design& design,
                                   std::span<const double> mean_squares, Matrix& transposed);

/// How many times its goal is left of the examples' part of the error, and of the whole.
struct Shortfall {
  double examples = 0;
  double whole = 0;
};

struct Objective {
  Features& features;
  std::unique_ptr<Regulariser> regulariser;
  /// Their `width` is the first smoothing, or 0 for one that suits them.
  Losses losses;
  /// A linear term, −`fixed_pull`·x, such as one that fixes the Σβ of a free intercept. It may be empty.
  std::vector<double> fixed_pull;
  /// For a start that is near the optimum, this may stand in for the duality gap.
  std::function<Shortfall(const Iterate&)> judge;
};

/// Starts from the solution's x and β, where it has them.
Task minimise(const Context& context, Objective objective, Goal goal, Solution& solution);

/// Whether time ran out before x was of any use, so that a sketch must stand in.
inline bool needs_sketch(const Context& context, const Solution& solution) {
  return solution.status == Status::time_limit && solution.iterations < context.tuning.newton.sketch_steps;
}

}  // namespace widemargin::primal
