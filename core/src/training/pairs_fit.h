// Fitting some pairs of classes along a path of penalties. Regression and one-class have one "pair".
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dual/run.h"
#include "support/task.h"
#include "training/formulation.h"
#include "training/training_set.h"
#include "widemargin/training.h"

namespace widemargin {

/// The rows whose pairs are fitted, and all else that their solvers work with.
struct FitContext : Resources {
  const TrainingSpec& spec;
  const TrainingSet& set;

  /// For a pair that cannot be fitted: no value for calibration, or else a vote for the class present.
  [[nodiscard]] Machine stand_in(ClassPair pair) const {
    const double vote = set.classes()[pair.later].empty() ? -1 : 1;
    return {{.intercept = spec.is_calibrating() ? not_a_number : vote}};
  }
};

class PairsFit {
 public:
  static std::unique_ptr<PairsFit> exact(const FitContext& context);
  /// Under a budget of support vectors. Every pair has a say in the basis, whether it is wanted or not.
  static std::unique_ptr<PairsFit> reduced(const FitContext& context);

  virtual ~PairsFit() = default;

  /// Gives each outcome that has not failed a machine for each wanted pair, or else a failure. Intercepts
  /// are in the set's frame.
  virtual Task run(std::span<const Penalty> path, std::span<const int> wanted,
                   std::span<Outcome> outcomes) = 0;
  [[nodiscard]] virtual Progress progress() const = 0;
};

/// Replaces each outcome's machines, whose intercepts are in the set's frame, by its held-out values.
Task evaluate_held_out(const TrainingSpec& spec, const TrainingSet& set, std::vector<Outcome>& outcomes,
                       Budget& budget);

}  // namespace widemargin
