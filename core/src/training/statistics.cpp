// What is learnt from the columns before training: the fill, the origin, the scaling and the default gamma.
#include <algorithm>
#include <cmath>

#include "kernel/points.h"
#include "support/dense.h"
#include "training/training_set.h"

namespace widemargin {

Task fill_gaps(TrainingSpec& spec, std::vector<double>& means, Budget& budget) {
  Matrix& X = spec.X;
  const std::vector<double> weights = training_weights(spec);
  struct Tally {
    double sum = 0;
    /// The weight of the stored cells, and of the gaps among them.
    double stored = 0;
    double gaps = 0;
    double least = infinity;
    double most = -infinity;
  };
  std::vector<Tally> tallies(X.columns);
  RowReader read(X);
  for (int r = 0; r < X.rows; ++r) {
    if (weights[r] == 0) continue;
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry) {
      const double x = row.values[entry];
      Tally& own = tallies[row.column(entry)];
      own.stored += weights[r];
      std::isnan(x) ? own.gaps += weights[r] : own.sum += weights[r] * x;
      own.least = std::min(own.least, x);
      own.most = std::max(own.most, x);
    }
    co_await budget.spend(10 + (4.0 * row.size));
  }
  // A constant column must stay one, or scaling would blow the rounding of its mean up into a signal.
  for (const double total = sum_of(weights); const Tally& own : tallies) {
    const bool is_constant = own.stored == total && own.least == own.most;
    const double mean = own.gaps < total ? own.sum / (total - own.gaps) : 0;
    means.push_back(is_constant && mean != 0 ? own.most : mean);
  }
  for (int r = 0, at = 0; at < count(X.values); ++r) {
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry, ++at) {
      if (std::isnan(X.values[at])) X.values[at] = means[row.column(entry)];
    }
    co_await budget.spend(10 + row.size);
  }
}

std::vector<double> choose_origin(const Matrix& X, std::span<const int> rows) {
  const int sampled = std::min(count(rows), 31);
  RowReader read(X);
  const auto for_each_cell = [&](auto visit) {
    for (int s = 0; s < sampled; ++s) {
      const Row row = read(rows[static_cast<int>((s + 0.5) * count(rows) / sampled)]);
      for (int entry = 0; entry < row.size; ++entry) visit(row.column(entry), row.values[entry]);
    }
  };
  // Only a column that is mostly filled can have a median other than zero. Each gets a slot for its values.
  std::vector<int> next(X.columns);
  for_each_cell([&next](int column, double x) { next[column] += static_cast<int>(x != 0); });
  int slots = 0;
  for (int& place : next) place = 2 * place > sampled ? sampled * slots++ : -1;
  if (slots == 0) return {};
  std::vector<double> values(static_cast<std::size_t>(slots) * sampled);
  for_each_cell([&](int column, double x) {
    if (next[column] >= 0 && x != 0) values[next[column]++] = x;
  });

  std::vector<double> origin(X.columns);
  auto slot = values.begin();
  for (int column = 0; column < X.columns; ++column) {
    if (next[column] < 0) continue;
    const auto end = slot + sampled;
    std::nth_element(slot, slot + (sampled / 2), end);
    const double median = slot[sampled / 2];
    const auto zeros = std::count(slot, end, 0.0);
    if (8 * zeros < sampled || std::count(slot, end, median) > zeros) origin[column] = median;
    slot = end;
  }
  return origin;
}

Task ColumnStatistics::measure(const Matrix& X, std::span<const int> rows, std::span<const double> weights,
                               Budget& budget) {
  means_ = variances_ = std::vector<double>(X.columns);
  least_.assign(X.columns, infinity);
  most_.assign(X.columns, -infinity);
  // The weight of the rows where each column is not zero.
  std::vector<double> filled(X.columns);
  const double row_work = 10 + (X.entries() / X.rows);
  RowReader read(X);
  for (const int r : rows) {
    total_ += weights[r];
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry) {
      const double x = row.values[entry];
      const int c = row.column(entry);
      means_[c] += weights[r] * x;
      filled[c] += weights[r] * static_cast<int>(x != 0);
      least_[c] = std::min(least_[c], x);
      most_[c] = std::max(most_[c], x);
    }
    co_await budget.spend(row_work);
  }
  for (int c = 0; c < X.columns; ++c) {
    if (filled[c] < total_) {
      least_[c] = std::min(least_[c], 0.0);
      most_[c] = std::max(most_[c], 0.0);
    }
    means_[c] = std::clamp(means_[c] / total_, least_[c], most_[c]);
    variances_[c] = (total_ - filled[c]) * means_[c] * means_[c];
  }
  for (const int r : rows) {
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry) {
      const double deviation = row.values[entry] - means_[row.column(entry)];
      variances_[row.column(entry)] +=
          weights[r] * static_cast<int>(row.values[entry] != 0) * deviation * deviation;
    }
    co_await budget.spend(row_work);
  }
  for (double& variance : variances_) variance /= total_;
}

Scaling ColumnStatistics::scaling(ScalingRule rule, bool watched) const {
  if (rule == ScalingRule::none) return {};
  Scaling scaling{means_, variances_};
  const bool standard = rule == ScalingRule::standard;
  for (int c = 0; c < count(means_); ++c) {
    const double radius = standard ? std::sqrt(variances_[c]) : (most_[c] / 2) - (least_[c] / 2);
    if (!standard) scaling.center[c] = least_[c] + radius;
    // A radius that left the range of doubles gives a factor that is not finite, and so an overflow.
    scaling.factor[c] = radius < infinity ? 1 / radius : infinity;
    // A sum of shares is constant but for its last digits.
    if (most_[c] - least_[c] > 64 * roundoff<double> * std::abs(most_[c])) continue;
    // Its deviation is taken as if one row had been out by 1, or by the constant if that is smaller.
    const double unit = least_[c] == 0 ? 1 : std::clamp(std::abs(least_[c]), roundoff<double>, 1.0);
    scaling.factor[c] = watched ? std::sqrt(1 + total_) / unit : 0;
  }
  return scaling;
}

double ColumnStatistics::gamma(const Scaling& scaling) const {
  const bool scaled = !scaling.factor.empty();
  const auto scaled_mean = [&](int c) {
    return scaled ? (means_[c] - scaling.center[c]) * scaling.factor[c] : means_[c];
  };
  double offset = 0;
  for (int c = 0; c < count(means_); ++c) offset += (scaled_mean(c) - scaled_mean(0)) / count(means_);
  double spread = 0;
  for (int c = 0; c < count(means_); ++c) {
    const double factor = scaled ? scaling.factor[c] : 1;
    spread += (variances_[c] * factor * factor) + square(scaled_mean(c) - scaled_mean(0) - offset);
  }
  if (spread == 0) return 1;
  return spread < infinity ? 1 / spread : infinity;
}

}  // namespace widemargin
