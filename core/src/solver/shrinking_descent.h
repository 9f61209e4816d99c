// Descent on problems too large to cache. It shrinks the problem to the variables that are likely to move,
// solves that the same way, and then streams the other points past those that did move. Kernel values are
// stored only for the smallest subproblem.
#pragma once

#include <span>
#include <vector>

#include "solver/run.h"
#include "support/task.h"

namespace widemargin {

/// The places of the points that have a chosen variable, and of the others.
struct Partition {
  Partition(const Problem& problem, std::span<const int> chosen);

  std::vector<int> inside;
  std::vector<int> outside;
};

/// gradient += `expansion`, for the variables of the points at `places`.
Task add_at(Problem& problem, std::span<const int> places, const Expansion& expansion, Run& run);

/// Roughly solves the problem in the points inside, and leaves the others' gradients as they were.
Task descend_inside(Problem& problem, const Partition& points, Target target, Run& run);

/// It starts on the `doubtful` variables, if any are known.
Task descend_shrinking(Problem& problem, std::vector<int> doubtful, Target target, Run& run);

}  // namespace widemargin
