// Sequential minimal optimisation on a working set, with second-order pair selection (Fan, Chen and Lin,
// 2005): i is the rising variable of lowest gradient, and j the falling one that gains most beside it,
//
//     j = argmax (gⱼ − gᵢ)² / (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ)   over   gⱼ − gᵢ > target.
#pragma once

#include <array>

#include "dual/problem.h"
#include "dual/set_rows.h"
#include "kernel/space.h"
#include "support/buffer.h"

namespace widemargin {

/// It moves `problem.beta`, and leaves `problem.gradient` as it was.
template <class T>
class Smo {
 public:
  /// A variable's number rides in this many low bits of its score, which bounds the size of a set.
  static constexpr int index_bits = sizeof(T) == sizeof(float) ? 11 : 16;

  Smo(Problem& problem, const Space& space, SetRows<T>& rows);

  /// Takes one step, unless the gap is within `target`.
  bool step(double target);

  /// The variables that last rose and fell.
  [[nodiscard]] std::array<int, 2> last_pair() const { return last_pair_; }

 private:
  void mark_bounds(int v);
  /// Adds `change` × (row_i − row_j) to the gradient, and finds the next riser in the next group.
  void update(T change, const T* row_i, const T* row_j);
  void find_riser();
  /// −1 if there is none.
  [[nodiscard]] int best_partner(int i, const T* row_i, T target) const;

  Problem* problem_;
  SetRows<T>* rows_;
  /// (g − λ) / `unit_`, so that single precision serves any scale and level.
  Buffer<T> gradient_;
  double unit_;
  Buffer<T> half_diagonal_;
  T least_curvature_;
  /// For each group: the bits of a variable's number where it can move that way, and NaN elsewhere.
  std::array<Buffer<T>, 2> rise_tags_;
  std::array<Buffer<T>, 2> fall_tags_;

  /// Groups take turns.
  int group_ = 0;
  int riser_ = 0;
  std::array<int, 2> last_pair_{};
};

}  // namespace widemargin
