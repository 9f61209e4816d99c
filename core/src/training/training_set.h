// The rows of a fit, made ready: weighed, grouped by class and placed in their kernel's frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/space.h"
#include "support/task.h"
#include "widemargin/training.h"

namespace widemargin {

/// Each row's sample weight, or 0 if it is held out.
std::vector<double> training_weights(const TrainingSpec& spec);
/// The factor on each class's weights, given their totals.
std::vector<double> class_factors(const TrainingSpec& spec, std::span<const double> totals);

class TrainingSet {
 public:
  /// Takes `spec.X`, and writes what it learns into `learnt`. See `Frame` for `centered`.
  Task prepare(TrainingSpec& spec, bool centered, TrainingResult& learnt, Budget& budget);
  /// The same in one go.
  static TrainingSet prepared(TrainingSpec& spec, bool centered);

  /// Some of each class's rows, with their weights. This set must outlive it.
  [[nodiscard]] TrainingSet subset(std::vector<std::vector<int>> classes) const;

  /// The same with each row's weight moved to the row `first[row]`, which is no later and of its class.
  [[nodiscard]] TrainingSet merged(std::span<const int> first) const;

  [[nodiscard]] const Space& space() const { return *space_; }
  /// For each row of X, its sample weight times its class's weight.
  [[nodiscard]] std::span<const double> weights() const { return weights_; }
  /// For each class, its rows of positive weight. Without classes there is one list.
  [[nodiscard]] const std::vector<std::vector<int>>& classes() const { return classes_; }
  /// How many those are in all.
  [[nodiscard]] int rows() const;
  [[nodiscard]] double class_total(int number) const { return class_totals_[number]; }
  /// Whether the scaling or gamma left the range of doubles.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  /// Gives each class's factor.
  std::vector<double> weigh_classes(const TrainingSpec& spec, std::span<const int> rows);

  /// Empty in a subset.
  std::unique_ptr<Space> own_space_;
  const Space* space_ = nullptr;
  std::vector<double> weights_;
  std::vector<std::vector<int>> classes_;
  std::vector<double> class_totals_;
  bool overflowed_ = false;
};

/// Writes into each gap of X the weighted mean of its column's other cells, or 0 if it has none. Held-out
/// rows are filled, but play no part in the means.
Task fill_gaps(TrainingSpec& spec, std::vector<double>& means, Budget& budget);

/// Appends what is wanted of a held-out row of class `own`, given its f under every pair.
void record_held_out(const TrainingSpec& spec, int own, std::span<const double> values,
                     std::vector<double>& out);

/// A typical row, for a `Frame`: each column's median, or 0 where zeros are common. Empty if all are 0.
std::vector<double> choose_origin(const Matrix& X, std::span<const int> rows);

/// Weighted statistics of each column. Dense and sparse input give the same bits.
class ColumnStatistics {
 public:
  Task measure(const Matrix& X, std::span<const int> rows, std::span<const double> weights, Budget& budget);

  /// A constant column tells nothing of y, and is dropped. Where any change is a novelty, it is `watched`.
  [[nodiscard]] Scaling scaling(ScalingRule rule, bool watched = false) const;
  /// 1 / (columns × the variance of all cells after `scaling`), or 1 if they are all the same.
  [[nodiscard]] double gamma(const Scaling& scaling) const;
  /// For each column, Σ weight × (x − mean)².
  [[nodiscard]] double scatter(int column) const { return total_ * variances_[column]; }

 private:
  std::vector<double> means_;
  std::vector<double> variances_;
  std::vector<double> least_;
  std::vector<double> most_;
  double total_ = 0;
};

}  // namespace widemargin
