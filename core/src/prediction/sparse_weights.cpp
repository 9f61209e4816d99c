#include "prediction/sparse_weights.h"

#include <algorithm>
#include <utility>

#include "support/dense.h"

namespace widemargin {
namespace {

/// Adding a whole column a vector at a time is quicker than scattering one in this many of its weights.
constexpr int sparsest_full_column = 4;

}  // namespace

void SparseWeights::append(std::span<const double> w) {
  for (int column = 0; column < count(w); ++column) {
    if (w[column] == 0) continue;
    values_.push_back(w[column]);
    places_.push_back(column);
    ++starts_[column + 2];
  }
  ends_.push_back(count(values_));
  ++machines_;
}

void SparseWeights::finish() {
  // A counting sort: each count stands two places up, so that filling leaves the starts in place.
  std::vector<bool> is_full(starts_.size());
  for (int at = 2; at < count(starts_); ++at) {
    is_full[at - 2] = sparsest_full_column * starts_[at] > machines_;
    starts_[at] = starts_[at - 1] + (is_full[at - 2] ? machines_ : starts_[at]);
  }
  const std::vector<double> values = std::exchange(values_, std::vector<double>(starts_.back()));
  const std::vector<int> columns = std::exchange(places_, std::vector<int>(starts_.back()));
  for (int machine = 0, entry = 0; machine < machines_; ++machine) {
    for (; entry < ends_[machine]; ++entry) {
      const int column = columns[entry];
      const int place = is_full[column] ? starts_[column + 1] + machine : starts_[column + 1]++;
      values_[place] = values[entry];
      places_[place] = machine;
    }
  }
  for (int column = 0; column + 2 < count(starts_); ++column)
    starts_[column + 1] += is_full[column] ? machines_ : 0;
}

void SparseWeights::evaluate(Row row, const double* constants, double* out) const {
  std::fill_n(out, machines_, 0);
  const double* values = values_.data();
  const int* places = places_.data();
  for (int entry = 0; entry < row.size; ++entry) {
    const double x = row.values[entry];
    const int first = starts_[row.column(entry)];
    const int last = starts_[row.column(entry) + 1];
    if (last - first == machines_) {
      add_scaled(out, x, values + first, machines_);
    } else {
      for (int at = first; at < last; ++at) out[places[at]] += x * values[at];
    }
  }
  add_scaled(out, 1, constants, machines_);
}

std::vector<double> SparseWeights::weights_of(int machine) const {
  std::vector<double> w(starts_.size() - 2);
  for (int column = 0; column < count(w); ++column) {
    for (int at = starts_[column]; at < starts_[column + 1]; ++at)
      w[column] += places_[at] == machine ? values_[at] : 0;
  }
  return w;
}

}  // namespace widemargin
