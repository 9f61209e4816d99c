// Equal rows with one target are one row of their total weight, so coarse columns make a short problem.
#pragma once

#include <cmath>
#include <vector>

#include "support/order.h"
#include "training/pairs_fit.h"

namespace widemargin {

class Twins {
 public:
  /// The context's set must outlive it.
  Task find(const FitContext& context) {
    const TrainingSpec& spec = context.spec;
    const TrainingSet& set = context.set;
    const Points& points = set.space().points();
    const auto target = [&spec](int row) { return spec.targets.empty() ? 0 : spec.targets[row]; };
    own_weights_ = set.weights();
    std::vector<bool> is_member(own_weights_.size());
    for (const std::vector<int>& rows : set.classes())
      for (const int row : rows) is_member[row] = true;
    first_ = sequence(count(own_weights_));
    next_.resize(first_.size());
    // The latest of each set of twins. A precomputed kernel has no norms, and so no twins.
    std::vector<int> last(2 * set.rows(), -1);
    for (int row = 0; row < count(points.norms); ++row) {
      if (!is_member[row]) continue;
      const unsigned hash = points.row(row).hash(target(row) + points.norms[row]);
      for (int probe = 0; probe < most_probes; ++probe) {
        int& twin = last[(hash + probe) % last.size()];
        if (twin >= 0) {
          if (points.norms[twin] != points.norms[row] || target(twin) != target(row) ||
              points.row(twin) != points.row(row))
            continue;
          context.paths.record(Path::merged_twin);
          first_[row] = first_[twin];
          next_[twin] = row;
        }
        twin = row;
        break;
      }
      co_await context.budget.spend(60);
    }
    merged_ = set.merged(first_);
  }

  /// The first of each row's twins has the weight of them all.
  [[nodiscard]] const TrainingSet& merged() const { return merged_; }

  /// Moves each term to the first twin, where several may then stand.
  void gather(Expansion& terms) const {
    for (int& row : terms.support) row = first_[row];
  }

  /// Fills twins in order, each up to `bound` × its own weight.
  void spread(Expansion& terms, double bound) const {
    const int size = count(terms.support);
    for (int s = 0; s < size; ++s) {
      const int first = terms.support[s];
      if (next_[first] == 0) continue;
      // Only rounding may be dropped: under a huge kernel, far less than a bound can move f.
      const double rounding = 8 * roundoff<double> * std::abs(terms.coef[s]);
      const bool are_full = std::abs(terms.coef[s]) + rounding >= bound * merged_.weights()[first];
      for (int term = s, row = first;; row = next_[row]) {
        const double full = std::copysign(bound * own_weights_[row], terms.coef[s]);
        const double excess = std::abs(terms.coef[term]) - std::abs(full);
        if (are_full || excess >= -rounding) terms.coef[term] = full;
        if (next_[row] == 0 || (!are_full && excess <= rounding)) break;
        term = count(terms.support);
        terms.support.push_back(next_[row]);
        terms.coef.push_back(std::copysign(excess, full));
      }
    }
    if (count(terms.support) > size) terms = in_row_order(terms);
  }

 private:
  /// Where many rows hash alike, as when one column swamps the others, the search gives up.
  static constexpr int most_probes = 32;

  std::span<const double> own_weights_;
  /// For each row: its first twin, and its next or 0.
  std::vector<int> first_;
  std::vector<int> next_;
  TrainingSet merged_;
};

}  // namespace widemargin
