// Sorting by a key.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "support/numbers.h"
#include "widemargin/types.h"

namespace widemargin {

/// The items in ascending order of their keys, and otherwise as they stand.
inline std::vector<int> ordered_by(std::span<const int> keys, std::span<const int> items) {
  std::vector<long long> order(keys.size());
  for (int k = 0; k < count(order); ++k) order[k] = (static_cast<long long>(keys[k]) << 32) | k;
  std::ranges::sort(order);
  std::vector<int> ordered(keys.size());
  for (int k = 0; k < count(order); ++k) ordered[k] = items[static_cast<int>(order[k])];
  return ordered;
}

/// The same terms on ascending rows, with each coefficient and weight times `scale`.
inline Expansion in_row_order(const Expansion& terms, double scale = 1) {
  const std::vector<int> order = ordered_by(terms.support, sequence(count(terms.support)));
  Expansion expansion = terms;
  for (int s = 0; s < count(order); ++s) {
    expansion.support[s] = terms.support[order[s]];
    expansion.coef[s] = terms.coef[order[s]] * scale;
  }
  for (double& weight : expansion.weights) weight *= scale;
  return expansion;
}

}  // namespace widemargin
