// The stages through which a `Solver` takes a problem. Each source file describes its method.
#pragma once

#include <span>
#include <vector>

#include "dual/run.h"
#include "dual/solution.h"
#include "kernel/row_cache.h"
#include "support/task.h"
#include "widemargin/tuning.h"

namespace widemargin {

/// Every few points of a problem, at a feasible β and with a loose goal.
PosedProblem sample_of(const PosedProblem& problem, const Tuning::Sample& tuning);

/// Gives `problem` a feasible β like that of the solved `sample`, whose Σβk at each point is in `sums`.
/// Returns the variables that lie near the margin, and leaves a stale gradient.
std::vector<int> follow_sample(PosedProblem& problem, const Solution& sample, std::span<const double> sums,
                               const Tuning::Sample& tuning);

// The two starts in w take a feasible β with its gradient. They leave a feasible β at or near the optimum,
// and a stale gradient. The last few bounds are left to the dual methods.

/// For wide rows, and one group that sums to zero. A step costs one row, where SMO's costs a row of K.
Task start_by_coordinates(PosedProblem& problem, Run& run);
/// For few columns. A step costs O(rows), whatever C and the data's scale may be. `machine` gets its own w,
/// which predicts well long before its β does.
Task start_by_newton(PosedProblem& problem, Run& run, Solution& machine);

/// Where a sum over multipliers cancels beyond double precision, as on unscaled columns. Replaces a
/// `solution` that is unresolved, or whose margin is lost only beside the largest columns, unless it cannot
/// better it.
Task solve_in_weights(PosedProblem problem, Run& run, Solution& solution);

/// Works the gradient out afresh for the points at these places.
Task refresh_at(PosedProblem& problem, std::span<const int> places, Run& run);

/// Solves for the `band` that `follow_sample` gave, near the sample's `biases`. The other rows wait, so they
/// are passed once by the band's answer, and not also by its start. It leaves a fresh gradient.
Task descend_band(PosedProblem& problem, std::span<const int> band, Biases biases, Run& run);

/// It starts on the `chosen` variables, if any are given.
Task descend_shrinking(Problem& problem, std::vector<int> chosen, Target target, Run& run);

/// `cache` holds the problem's points, in its order.
Task descend_cached(Problem& problem, RowCache& cache, Target target, Run& run);

/// Goes on to the last digits by the active-set method alone, which leaves true zeros.
Task finish_exactly(PosedProblem& problem, RowCache& cache, Run& run);

/// Descends in double precision, from a gradient that still has the `rough` rounding of single.
Task refine(PosedProblem& problem, const Rounding& rough, Run& run);

/// Until the last attempt, `unresolved` means that another descent in double precision may do better.
Task audit(const PosedProblem& problem, const Run& run, bool last_attempt, Solution& solution);

}  // namespace widemargin
