// The weights of many machines on sparse rows. A pair of classes uses few of a vocabulary's words, so most of
// its weights are zero, and are neither stored nor added.
#pragma once

#include <span>
#include <vector>

#include "kernel/points.h"

namespace widemargin {

class SparseWeights {
 public:
  explicit SparseWeights(int columns) : starts_(columns + 2) {}

  /// Takes the next machine's w.
  void append(std::span<const double> w);
  /// Lays the weights out column by column, once all have been appended.
  void finish();

  /// out[m] = w·x + constants[m] for each machine, with the terms in the order of their columns.
  void evaluate(Row row, const double* constants, double* out) const;
  [[nodiscard]] std::vector<double> weights_of(int machine) const;

 private:
  int machines_ = 0;
  /// Until `finish`: where each machine's weights end.
  std::vector<int> ends_;
  /// Where each column's weights start. A column that is mostly filled has one for every machine.
  std::vector<int> starts_;
  std::vector<double> values_;
  /// Each value's machine, or until `finish` its column.
  std::vector<int> places_;
};

}  // namespace widemargin
