// A budget of weights: which to keep, and the rows that are left for them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "kernel/points.h"
#include "primal/design.h"
#include "widemargin/training.h"

namespace widemargin {

/// For each machine, the columns of its share of the `most` weights that matter most. Setting w to zero costs
/// about w² times the objective's curvature along its column (LeCun, Denker and Solla, 1990).
inline std::vector<std::vector<int>> salient_columns(std::span<const Machine> machines,
                                                     std::span<const double> curvatures, int most) {
  const auto saliency = [curvatures](const Machine& machine, int column) {
    const double w = machine.weights.empty() ? machine.single_weights[column] : machine.weights[column];
    return square(w) * curvatures[column];
  };
  // The least of the largest is on top. Zeros fill what is not needed, and are never kept.
  std::vector<double> largest(most);
  for (const Machine& machine : machines) {
    for (int column = 0; column < count(curvatures); ++column) {
      if (saliency(machine, column) <= largest[0]) continue;
      std::ranges::pop_heap(largest, std::greater());
      largest.back() = saliency(machine, column);
      std::ranges::push_heap(largest, std::greater());
    }
  }
  auto ties = largest[0] > 0 ? std::ranges::count(largest, largest[0]) : 0;
  std::vector<std::vector<int>> kept(machines.size());
  for (int m = 0; m < count(machines); ++m) {
    for (int column = 0; column < count(curvatures); ++column) {
      const double own = saliency(machines[m], column);
      if (own > largest[0] || (own == largest[0] && ties-- > 0)) kept[m].push_back(column);
    }
  }
  return kept;
}

/// Some ascending `columns` of a design, which keep their places unless they are `packed`. With `unit_rows`,
/// what is left of each row is brought back to length 1.
inline Task narrow(const primal::Design& whole, std::span<const int> columns, bool packed, bool unit_rows,
                   primal::Design& part, Budget& budget) {
  Matrix& X = part.stored;
  X = {.rows = whole.rows(), .columns = packed ? count(columns) : whole.stored.columns, .indptr = {0}};
  part.shift.assign(whole.shift.empty() ? 0 : X.columns, 0);
  std::vector<int> place(whole.stored.columns, -1);
  for (int k = 0; k < count(columns); ++k) {
    place[columns[k]] = packed ? k : columns[k];
    if (!whole.shift.empty()) part.shift[place[columns[k]]] = whole.shift[columns[k]];
  }
  RowReader read(whole.stored);
  for (int r = 0; r < X.rows; ++r) {
    const Row row = read(r);
    double squares = 0;
    for (int entry = 0; entry < row.size; ++entry) {
      if (place[row.column(entry)] < 0 || row.values[entry] == 0) continue;
      X.indices.push_back(place[row.column(entry)]);
      X.values.push_back(row.values[entry]);
      squares += square(row.values[entry]);
    }
    for (int entry = X.indptr.back(); unit_rows && entry < count(X.values); ++entry)
      X.values[entry] /= std::sqrt(squares);
    X.indptr.push_back(count(X.values));
    co_await budget.spend(8.0 + (2 * row.size));
  }
}

}  // namespace widemargin
