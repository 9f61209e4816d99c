// What all levels of the solver share while they work on one problem.
#pragma once

#include "dual/progress.h"
#include "dual/race.h"
#include "dual/rounding.h"
#include "dual/stopping.h"
#include "kernel/row_cache.h"

namespace widemargin {

/// What every problem of a fit works with.
struct Resources : Context {
  const Space& space;
  CacheRoom& room;
};

struct Run : Resources {
  Run(const Resources& resources, double max_iterations)
      : Resources(resources),
        race(tuning.race),
        stopping(*this, rounding, race, max_iterations),
        progress(budget) {}
  Run(const Run&) = delete;

  /// Takes note of the state before a round of a descent.
  void begin_round(const Target& target, const Survey& survey, Patience& patience) {
    if (patience.runs_out(survey.gap(), stopping.objective())) stopping.record_stall();
    if (!target.whole_gap && sample_depth == 0)
      progress.observe(target.goal, survey, stopping.gap_for(target, survey));
  }

  Rounding rounding;
  Race race;
  Stopping stopping;
  ProgressEstimate progress;
  /// 1 while a sample is being solved, 2 for a sample of that, and so on.
  int sample_depth = 0;
};

}  // namespace widemargin
