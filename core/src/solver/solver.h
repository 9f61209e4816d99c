// Solves posed problems on one set of points, and keeps the promise behind "optimal": it starts in single
// precision where that may do, audits the result in double, and goes on in double if it must.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernel/row_cache.h"
#include "solver/plan.h"
#include "solver/run.h"
#include "solver/solution.h"
#include "support/task.h"

namespace widemargin {

class Solver {
 public:
  /// `blocks` hold the problems' points, in their order. On a `path`, one problem follows another.
  Solver(std::vector<Block*> blocks, bool path) : blocks_(std::move(blocks)), path_(path) {}

  /// Starts from `problem.beta`, which is feasible.
  Task solve(PosedProblem problem, Run& run, Solution& solution);
  /// Lets the next problem start in single precision, for one that has little to do with the last.
  void forget_precision();

 private:
  /// A start passes through multipliers that predict badly. If a limit falls there, this is returned.
  struct Incumbent {
    Solution solution;
    /// It serves while the gap is wider than this.
    double gap = 0;
  };

  void use_double(const Problem& problem, const Run& run);
  RowCache& cache(const Run& run);
  [[nodiscard]] Stopping::Stakes stakes(const Run& run) const {
    return {plan_.in_weights, run.sample_depth > 0};
  }

  /// Works the gradient out afresh.
  Task refresh(PosedProblem& problem, Run& run);
  /// Goes on in double precision, from exact gradients wherever they matter.
  Task sharpen(PosedProblem& problem, Run& run);
  Task start_from_sample(PosedProblem& problem, Run& run);
  /// Moves the variables in doubt before the others get their gradients, which then take one pass and not
  /// two.
  Task start_on_doubtful(PosedProblem& problem, Run& run);
  Task start_by_coordinates(PosedProblem& problem, Run& run);
  Task start_by_newton(PosedProblem& problem, Run& run);
  Task descend(PosedProblem& problem, Target target, Run& run);
  /// Clears the rounding that steps have left in β and, if it could matter, in the gradient.
  Task settle(PosedProblem& problem, Run& run);

  std::vector<Block*> blocks_;
  bool path_;
  /// Once a problem needs double precision, the rest of its path keeps it.
  bool precise_ = false;
  std::unique_ptr<RowCache> cache_;

  // For the problem in hand.
  Plan plan_;
  Magnitudes magnitudes_;
  /// The variables that a sample left in doubt.
  std::vector<int> doubtful_;
  std::optional<Incumbent> incumbent_;
};

}  // namespace widemargin
