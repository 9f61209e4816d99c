// Evaluating the rows that a fit left out, without packing a model for each entry of its path.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "kernel/evaluator.h"
#include "prediction/scores.h"
#include "training/pairs_fit.h"

namespace widemargin {

void record_held_out(const TrainingSpec& spec, int own, std::span<const double> values,
                     std::vector<double>& out) {
  if (spec.class_count == 0 || spec.held_out_values == HeldOutValues::decision_values) {
    out.insert(out.end(), values.begin(), values.end());
  } else if (spec.held_out_values != HeldOutValues::pair_values) {
    std::vector<double> scores(spec.class_count);
    vote(values, scores);
    if (spec.held_out_values == HeldOutValues::predictions) scores = {first_largest(scores)};
    out.insert(out.end(), scores.begin(), scores.end());
  } else {
    for (int other = 0; other < spec.class_count; ++other) {
      if (other != own)
        out.push_back(values[pair_number(std::min(own, other), std::max(own, other), spec.class_count)]);
    }
  }
}

Task evaluate_held_out(const TrainingSpec& spec, const TrainingSet& set, std::vector<Outcome>& outcomes,
                       Budget& budget) {
  std::vector<Expansion> expansions;
  bool precise = false;
  for (Outcome& outcome : outcomes) {
    for (Machine& machine : std::exchange(outcome.machines, {})) {
      precise = precise || (machine.needs_double && !machine.support.empty());
      expansions.push_back(std::move(machine));
    }
  }
  if (expansions.empty()) co_return;

  // All of the path's machines share one pass over the kernel values.
  const auto evaluator = Evaluator::create(set.space(), expansions, precise);
  const int pairs = pair_count(spec.class_count);
  constexpr int slice = 8;
  std::vector<double> values;
  for (int first = 0; first < count(spec.held_out); first += slice) {
    const auto rows = std::span(spec.held_out).subspan(first, std::min(slice, count(spec.held_out) - first));
    evaluate(*evaluator, expansions, set.space().points(), rows, values);
    // A one-class f grows with the rows, and is −ρ far from them all. So f/ρ is alike in a fold and in the
    // whole.
    if (spec.formulation == Formulation::one_class && spec.is_calibrating()) {
      for (int k = 0; k < count(values); ++k)
        values[k] /= std::abs(expansions[k % count(expansions)].intercept);
    }
    std::span<const double> unread = values;
    for (const int row : rows) {
      for (Outcome& outcome : outcomes) {
        if (outcome.failure) continue;
        record_held_out(spec, spec.class_of(row), unread.first(pairs), outcome.held_out);
        unread = unread.subspan(pairs);
      }
    }
    co_await budget.spend(slice * evaluator->cost());
  }
}

}  // namespace widemargin
