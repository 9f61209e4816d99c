// What is learnt from the columns before training: the fill, the origin, the scaling and the default gamma.
#pragma once

#include <span>
#include <vector>

#include "support/task.h"
#include "widemargin/training.h"

namespace widemargin {

/// Writes into each gap of X the weighted mean of its column's other cells, or 0 if it has none. Held-out
/// rows are filled, but play no part in the means.
Task fill_gaps(TrainingSpec& spec, std::vector<double>& means, Budget& budget);

/// A typical row among `rows`, for a `Frame`: each column's median, or 0 where zeros are common. Empty if all
/// 0.
std::vector<double> choose_origin(const Matrix& X, std::span<const int> rows);

/// Weighted statistics of each column. Dense and sparse input give the same bits.
class ColumnStatistics {
 public:
  Task measure(const Matrix& X, std::span<const int> rows, std::span<const double> weights, Budget& budget);

  [[nodiscard]] Scaling scaling(ScalingRule rule) const;
  /// 1 / (columns × the variance of all cells after `scaling`), or 1 if they are all the same.
  [[nodiscard]] double gamma(const Scaling& scaling) const;

 private:
  std::vector<double> means_;
  std::vector<double> variances_;
  std::vector<double> least_;
  std::vector<double> most_;
};

}  // namespace widemargin
