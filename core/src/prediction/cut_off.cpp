// Where to cut held-out scores so that a rate holds on new rows. A new row is one more among the held-out
// ones, of their mean weight, and is taken to fall on the wrong side. For a share, that is conformal
// prediction's quantile (Vovk, Gammerman and Shafer, 2005).
#include <algorithm>

#include "support/dense.h"
#include "support/order.h"
#include "widemargin/prediction.h"

namespace widemargin {

CutOff choose_cut_off(std::span<const double> values, std::span<const double> is_positive,
                      std::span<const double> weights, CutGoal goal, double level) {
  // So that 0.8 of ten rows is eight, though 0.8 is rounded.
  constexpr double slack = 1e-12;
  const double positives = dot(is_positive, weights);
  double positive_rows = sum_of(is_positive);
  const double newcomer = positives / positive_rows;
  CutOff best;
  double hits = 0;
  double false_hits = 0;
  for (std::vector<int> left = ascending(values); !left.empty();) {
    const int row = left.back();
    const double value = values[row];
    left.pop_back();
    (is_positive[row] != 0 ? hits : false_hits) += weights[row];
    positive_rows -= is_positive[row];
    const double next = left.empty() ? -infinity : values[left.back()];
    if (next == value) continue;
    const bool has_all = positive_rows == 0;
    if (goal == CutGoal::recall && (has_all || hits >= (level - slack) * (positives + newcomer)))
      return {value, level};
    // Classes that lie wholly apart have any precision.
    const double precision = has_all && false_hits == 0 ? 1 : hits / (hits + false_hits + newcomer);
    const double reached =
        goal == CutGoal::f1 ? 2 * hits / (hits + false_hits + positives) : std::min(precision + slack, level);
    // A precision that has been reached stays so for lower cuts, which are better only if they add a hit.
    if (reached > best.reached || (reached == best.reached && is_positive[row] != 0))
      best = {left.empty() ? value : (value / 2) + (next / 2), reached};
  }
  return best;
}

}  // namespace widemargin
