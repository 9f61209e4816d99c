// The losses of some examples as functions of their f, in double precision. With a target t and a cost U,
//
//     U |e| = max over |β| ≤ U of β (t − f) − ε|β|        U e² = max over β of β (t − f) − ε|β| − β²/4U
//
// where e is how far f is from [t − ε, t + ε]. For a class, β keeps one sign, and so the loss has one side.
//
// Newton's method needs a slope that neither jumps nor bends sharply, so the loss is smoothed by taking
// width × (β − centre)²/2U from the term under the maximum. Moving each centre to its β, whenever x has
// settled, is the method of multipliers, and ends at the solution of the true problem (Rockafellar, 1976).
#pragma once

#include <span>
#include <vector>

#include "support/numbers.h"

namespace widemargin::primal {

struct LossShape {
  bool two_sided = false;
  bool squared = false;
  double epsilon = 0;
};

/// The first two derivatives along a direction.
struct Slope {
  double first = 0;
  double second = 0;
};

/// The examples whose smoothed loss is curved, and each one's second derivative.
struct Curved {
  std::vector<int> examples;
  std::vector<double> curvatures;
};

class Losses {
 public:
  Losses() = default;
  /// For the examples 0, 1, 2 … Each cost is U with the sign of its β, and is not zero. f starts at 0.
  Losses(LossShape shape, std::vector<double> targets, std::vector<double> costs);

  /// Those at some places, as they stand.
  [[nodiscard]] Losses subset(std::span<const int> places) const;
  /// A nested sample of about `share`, with at least `least` on each side, which keeps its total cost.
  [[nodiscard]] Losses sample(double share, int least) const;

  [[nodiscard]] int size() const { return count(examples); }
  [[nodiscard]] double total_cost() const;
  /// The curvature of a smoothed loss, over its cost.
  [[nodiscard]] double gain() const { return 1 / (shape.squared ? width + 0.5 : width); }
  /// The mean of one number for each example, weighted by their costs.
  [[nodiscard]] double mean(std::span<const double> numbers) const;
  /// The mean |β| of those that are not zero, over the mean cost.
  [[nodiscard]] double typical_share() const;
  /// The true loss at scale × f + shift.
  [[nodiscard]] double loss(double scale, double shift) const;

  struct Sums {
    double loss = 0;
    /// The examples' share of the duality gap.
    double gap = 0;
    /// The proximal term.
    double movement = 0;
    /// A bound on how far an f is from its KKT condition.
    double violation = 0;
    /// How many β are not zero, and how many have just changed.
    double nonzeros = 0;
    double changes = 0;
  };
  /// Brings β up to date with f, from an even place on, and leaves its change in `slopes`.
  void respond(int first, int size, Sums& sums);
  /// That of the smoothed loss at f + step × `slopes`, less its first derivative at f.
  [[nodiscard]] Slope slope(double step) const;
  [[nodiscard]] Curved curved() const;
  /// The places whose β would change anywhere within `reach` of f.
  [[nodiscard]] std::vector<int> near_change(double reach) const;

  /// Gives the examples whose number is not zero, and moves those numbers to the front of `slopes`.
  std::vector<int> pack_nonzeros(const std::vector<double>& numbers);
  /// Moves the centres to β.
  void recentre();
  /// With no free β, any intercept in an interval is optimal. This is the way to its middle, or else 0.
  [[nodiscard]] double way_to_middle() const;

  LossShape shape;
  double width = 0;
  std::vector<int> examples;
  // One number for each example, padded to whole vectors with a cost of 0.
  std::vector<double> targets;
  std::vector<double> costs;
  /// f, and how fast it changes along a direction.
  std::vector<double> values;
  std::vector<double> slopes;
  /// β.
  std::vector<double> multipliers;
  /// Each centre over U. Empty means zeros.
  std::vector<double> centres;
};

/// The problem of one linear machine on the rows of a design: ½‖w‖² or ‖w‖₁, plus each row's loss.
struct LinearProblem {
  /// A class number or a target for each row.
  std::span<const double> targets;
  /// Empty means all ones.
  std::span<const double> weights;
  /// Without two sides: 1 for each class whose t is 1, and 0 for each whose t is −1.
  std::vector<int> positive;
  /// U over the row's weight, in those classes and elsewhere.
  double positive_cost = 1;
  double cost = 1;
  LossShape shape;

  [[nodiscard]] double weight(int row) const { return weights.empty() ? 1 : weights[row]; }
  [[nodiscard]] int class_of(int row) const { return shape.two_sided ? 0 : static_cast<int>(targets[row]); }
};

Losses losses_of(const LinearProblem& problem);

}  // namespace widemargin::primal
