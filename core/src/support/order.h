// Sorting by a key. A merge sort, since the standard library's would add a kilobyte to each module.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "support/numbers.h"
#include "widemargin/types.h"

namespace widemargin {

/// The places of the keys, from that of the least. Equal keys keep their order.
std::vector<int> ascending(const auto& keys) {
  const int size = count(keys);
  std::vector<int> order = sequence(size);
  std::vector<int> merged(size);
  for (int run = 1; run < size; run *= 2, order.swap(merged)) {
    for (int at = 0; at < size;) {
      const int middle = std::min(at + run, size);
      const int end = std::min(middle + run, size);
      for (int a = at, b = middle; at < end; ++at)
        merged[at] = order[b == end || (a < middle && keys[order[a]] <= keys[order[b]]) ? a++ : b++];
    }
  }
  return order;
}

/// The same terms on ascending rows, with each coefficient and weight times `scale`.
inline Expansion in_row_order(const Expansion& terms, double scale = 1) {
  const std::vector<int> order = ascending(terms.support);
  Expansion expansion{picked(terms.support, order), picked(terms.coef, order), terms.intercept,
                      terms.weights};
  for (double& coef : expansion.coef) coef *= scale;
  for (double& weight : expansion.weights) weight *= scale;
  return expansion;
}

}  // namespace widemargin
