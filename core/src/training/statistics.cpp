#include "training/statistics.h"

#include <algorithm>
#include <cmath>

#include "kernel/points.h"
#include "support/simd.h"

namespace widemargin {
namespace {

/// Calls `visit(x, weight, get, put)`, where the weight is 0 for a zero and the last two reach x's column in
/// an array. A dense row goes a vector at a time.
void for_each_entry(Row row, double weight, auto visit) {
  int c = 0;
  for (; row.indices == nullptr && c + 1 < row.size; c += 2) {
    const auto x = simd::load(row.values + c);
    visit(
        x, x != 0 ? simd::splat(weight) : simd::splat(0.0),
        [c](const double* from) { return simd::load(from + c); },
        [c](double* to, auto value) { simd::store(to + c, value); });
  }
  for (int entry = c; entry < row.size; ++entry) {
    const double x = row.values[entry];
    c = row.column(entry);
    visit(
        x, x != 0 ? weight : 0, [c](const double* from) { return from[c]; },
        [c](double* to, double value) { to[c] = value; });
  }
}

}  // namespace

Task fill_gaps(TrainingSpec& spec, std::vector<double>& means, Budget& budget) {
  Matrix& X = spec.X;
  std::vector<double> weights = spec.sample_weight;
  weights.resize(X.rows, 1);
  for (const int r : spec.held_out) weights[r] = 0;
  std::vector<double> gap_weights(X.columns);
  means = gap_weights;
  double total = 0;
  RowReader read(X);
  for (int r = 0; r < X.rows; ++r) {
    const Row row = read(r);
    total += weights[r];
    for (int entry = 0; entry < row.size; ++entry) {
      const double x = row.values[entry];
      (std::isnan(x) ? gap_weights : means)[row.column(entry)] += std::isnan(x) ? weights[r] : weights[r] * x;
    }
    budget.charge(10 + (2.0 * row.size));
    co_await budget;
  }
  for (int c = 0; c < X.columns; ++c)
    means[c] = gap_weights[c] < total ? means[c] / (total - gap_weights[c]) : 0;
  for (int r = 0, at = 0; at < count(X.values); ++r) {
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry, ++at) {
      if (std::isnan(X.values[at])) X.values[at] = means[row.column(entry)];
    }
    budget.charge(10 + row.size);
    co_await budget;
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
  double total = 0;
  for (const int r : rows) {
    total += weights[r];
    for_each_entry(read(r), weights[r],
                   [means = means_.data(), filled = filled.data(), least = least_.data(),
                    most = most_.data()](auto x, auto weight, auto get, auto put) {
                     put(means, get(means) + (weight * x));
                     put(filled, get(filled) + weight);
                     put(least, simd::min(get(least), x));
                     put(most, simd::max(get(most), x));
                   });
    budget.charge(row_work);
    co_await budget;
  }
  for (int c = 0; c < X.columns; ++c) {
    if (filled[c] < total) {
      least_[c] = std::min(least_[c], 0.0);
      most_[c] = std::max(most_[c], 0.0);
    }
    means_[c] = std::clamp(means_[c] / total, least_[c], most_[c]);
    variances_[c] = (total - filled[c]) * means_[c] * means_[c];
  }
  for (const int r : rows) {
    for_each_entry(
        read(r), weights[r],
        [means = means_.data(), variances = variances_.data()](auto x, auto weight, auto get, auto put) {
          put(variances, get(variances) + (weight * (x - get(means)) * (x - get(means))));
        });
    budget.charge(row_work);
    co_await budget;
  }
  for (double& variance : variances_) variance /= total;
}

Scaling ColumnStatistics::scaling(ScalingRule rule) const {
  if (rule == ScalingRule::none) return {};
  Scaling scaling{means_, variances_};
  const bool standard = rule == ScalingRule::standard;
  for (int c = 0; c < count(means_); ++c) {
    const double radius = standard ? std::sqrt(variances_[c]) : (most_[c] / 2) - (least_[c] / 2);
    if (!standard) scaling.center[c] = least_[c] + radius;
    // A radius that left the range of doubles gives a factor that is not finite, and so an overflow.
    scaling.factor[c] = radius < infinity ? 1 / radius : infinity;
    if (least_[c] == most_[c]) scaling.factor[c] = 0;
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
