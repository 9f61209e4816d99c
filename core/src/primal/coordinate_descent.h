// The inner loop of dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008), in single
// precision, for up to four machines at once. Each has one lane of a vector, so a row is read once for all of
// them, and no lane's arithmetic depends on another's.
//
// Most of a row's length usually lies along the mean row m, which makes every step short. A proximal term
// along m takes that length away: a step moves w by only η of its component there, so w = Σ βx − γm, and the
// lag γ is made up between sweeps. It adds ½γ² to the gap.
//
// A free intercept needs Σβ = 0, under which one β could not move. There m is the constant alone, and the
// same term is an augmented Lagrangian: a step moves the intercept by η times its size, and a sweep by η Σβ.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "primal/design.h"
#include "primal/losses.h"
#include "primal/solution.h"
#include "support/buffer.h"
#include "support/simd.h"

namespace widemargin::primal {

using Lanes = simd::Vector<float>;
inline constexpr int lane_count = simd::lanes<float>;

/// Sums over the rows visited, each at the moment of its visit.
template <class Number>
struct Tally {
  /// The rows' shares of P − D, and of P.
  Number gap{};
  Number loss{};
  /// The rise in D.
  Number gain{};
  /// The count and the squares of the steps, in units of f.
  Number steps{};
  Number squared_steps{};
  /// The largest KKT violation, which is a maximum and no sum.
  Number worst{};
  /// About Σ ‖x‖ × the steepest slope of the loss nearby, which bounds what rounding in f does to the gap.
  Number exposure{};
  /// About Σ U‖x‖², which does the same to second order.
  Number stiffness{};
  Number visits{};
};

/// What sweeps need to know of the rows, whichever machines they fit.
struct Geometry {
  bool has_free_intercept = false;
  /// m, the unit vector along the mean row, and η.
  std::vector<double> axis;
  float damping = 1;
  /// ‖s‖², and the mean of ‖x‖² across m.
  double mean_norm = 0;
  float shift_norm = 0;
  /// For each row: ‖x‖² − (1 − η)(m·x)², m·x, and s·x if there is a shift.
  std::vector<float> norms;
  std::vector<float> along_axis;
  std::vector<float> along_shift;
};

/// ‖x′‖² for a stored row.
float stored_norm(const Design& design, int row);

class Sweeper {
 public:
  /// The problems differ only in their positive classes and their cost. Everything starts from zero.
  Sweeper(const Design& design, const Geometry& geometry, std::span<const LinearProblem> problems);

  /// Starts a lane from β, with `sum` = Σ βx.
  void load(int lane, std::span<const double> multipliers, std::span<const double> sum, double lag);
  void save_weights(int lane, Solution& solution) const;
  void save_multipliers(int lane, Solution& solution) const;

  /// Appends the rows of [first, last) that are not shrunk in all of `lanes`, a set of bits.
  int* list_active(int first, int last, unsigned lanes, int* list) const;
  /// If it `moves`, takes the best step in β for each row, and otherwise decides afresh which are shrunk. A
  /// row is shrunk if f is `margin` from giving it a step.
  Tally<Lanes> visit(std::span<const int> rows, unsigned lanes, Lanes margin, bool moves);

  /// Moves the proximal term's centre to w.
  void recentre(int lane) {
    lag_[lane] -= geometry_->damping * (geometry_->has_free_intercept ? intercept_ : lag_)[lane];
  }
  [[nodiscard]] double lag(int lane) const { return lag_[lane]; }
  /// Σβ.
  [[nodiscard]] double imbalance(int lane) const { return intercept_[lane]; }

 private:
  [[nodiscard]] Lanes dot(int row, unsigned lanes) const;
  void add(int row, Lanes steps, unsigned lanes);
  [[nodiscard]] int place(int lane, int column) const;

  const Design* design_;
  const Geometry* geometry_;
  LinearProblem problem_;
  /// For each class, the lanes in which it is positive.
  std::vector<simd::Bits<float>> positive_;
  Lanes positive_cost_{};
  /// Sparse rows reach a column of all four machines with one load. Otherwise each w is in one piece.
  bool interleaved_;
  int stride_;
  /// Σ βx′ for each lane.
  Buffer<float> weights_;
  /// Σ β, which is the intercept, and s·Σ βx′. Then w = Σ βx′ + s Σ β.
  Lanes intercept_{};
  Lanes along_shift_{};
  /// γ.
  Lanes lag_{};
  /// β, row by row.
  Buffer<float> multipliers_;
  /// For each row, the lanes in which it is not shrunk.
  std::vector<std::uint8_t> active_;
};

/// The design must have `singles`.
Task measure_geometry(const Context& context, const Design& design, Geometry& geometry);

/// Solves up to `lane_count` problems under the L2 penalty, each from its start if it has a good one. A
/// solution that is not then `single` was too ill-conditioned, or too exacting, and is a start for another
/// method. Under a free intercept, the goal's `tol` and the solution's `gap` are KKT violations.
Task descend(const Context& context, const Design& design, const Geometry& geometry,
             std::span<const LinearProblem> problems, Goal goal, bool keeps_multipliers,
             std::span<Solution> solutions);

}  // namespace widemargin::primal
