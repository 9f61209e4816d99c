#include "primal/design.h"

#include <algorithm>
#include <utility>

#include "kernel/points.h"

namespace widemargin::primal {
namespace {

/// The share of cells that are not zero, in a sample of the rows.
double filled_share(const Matrix& X, std::span<const int> rows) {
  constexpr int most_sampled = 101;
  const std::vector<int> sample = sample_of(rows, most_sampled);
  RowReader read(X);
  double filled = 0;
  for (const int r : sample) {
    const Row row = read(r);
    filled += row.size - std::count(row.values, row.values + row.size, 0.0);
  }
  return filled / count(sample) / X.columns;
}

/// Writes a scaled row from the entry `at`, without its zeros if `sparse`. Returns its end.
int place_row(Row row, const Scaling& scaling, bool sparse, Matrix& target, int at) {
  for (int entry = 0; entry < row.size; ++entry) {
    const int column = row.column(entry);
    double value = row.values[entry];
    if (value == 0 && sparse) continue;
    if (!scaling.factor.empty()) value = (value - scaling.center[column]) * scaling.factor[column];
    if (sparse) target.indices[at] = column;
    if (target.values.empty()) {
      target.singles[at++] = static_cast<float>(value);
    } else {
      target.values[at++] = value;
    }
  }
  return at;
}

bool stores_zero(const Matrix& X) {
  return std::ranges::count(X.singles, 0.0F) > 0 || std::ranges::find(X.values, 0.0) != X.values.end();
}

}  // namespace

Task Design::prepare(const Matrix& X, Matrix* spare, std::span<const int> rows, const Scaling& scaling,
                     bool single, const Context& context) {
  Budget& budget = context.budget;
  const int columns = X.columns;
  const bool scaled = !scaling.factor.empty();
  const bool dense = filled_share(X, rows) >= context.tuning.linear.dense_share;
  const bool same_layout = dense == X.indptr.empty();
  const double read_work = 10 + (2 * X.entries() / X.rows);
  const bool in_place = spare != nullptr && same_layout && single != X.singles.empty();
  if (in_place && !scaled && count(rows) == X.rows && (dense || !stores_zero(X))) {
    stored = std::move(*spare);
    co_return;
  }

  RowReader read(X);
  std::vector<int> filled(columns, dense ? count(rows) : 0);
  for (int k = 0; !dense && k < count(rows); ++k) {
    const Row row = read(rows[k]);
    for (int entry = 0; entry < row.size; ++entry)
      filled[row.column(entry)] += static_cast<int>(row.values[entry] != 0);
    co_await budget.spend(read_work);
  }
  // A column with no zeros is centred where it is stored, and the others through the shift.
  Scaling applied = scaling;
  std::size_t entries = 0;
  for (int column = 0; column < columns; ++column) {
    entries += filled[column];
    if (!scaled || filled[column] == count(rows)) continue;
    shift.resize(columns);
    shift[column] = -std::exchange(applied.center[column], 0) * scaling.factor[column];
  }

  // Rows only move towards the front, so the given arrays can take them.
  Matrix& target = in_place ? *spare : stored;
  if (!in_place) {
    stored.singles.resize(single ? entries : 0);
    stored.values.resize(single ? 0 : entries);
    stored.indices.resize(dense ? 0 : entries);
  }
  std::vector<int> indptr(dense ? 0 : rows.size() + 1);
  std::vector<double> cells(dense ? columns : 0);
  int at = 0;
  for (int k = 0; k < count(rows); ++k) {
    Row row = read(rows[k]);
    if (dense && !same_layout) {
      std::ranges::fill(cells, 0);
      row.add_to(cells.data(), 1);
      row = {cells.data(), nullptr, columns};
    }
    at = place_row(row, applied, !dense, target, at);
    if (!dense) indptr[k + 1] = at;
    co_await budget.spend(read_work);
  }
  if (in_place) stored = std::move(target);
  stored.rows = count(rows);
  stored.columns = columns;
  stored.indptr = std::move(indptr);
  stored.indices.resize(dense ? 0 : at);
  stored.singles.resize(single ? at : 0);
  stored.values.resize(single ? 0 : at);
}

Task Design::transpose(std::span<const int> rows, Matrix& out, Budget& budget) const {
  out = {.rows = width(), .columns = count(rows), .indptr = std::vector<int>(width() + 2)};
  RowReader read(stored);
  // A counting sort: each count stands two places up, so that filling leaves the starts in place.
  for (const bool fills : {false, true}) {
    for (int k = 0; k < count(rows); ++k) {
      const Row row = read(rows[k]);
      for (int entry = 0; entry < row.size; ++entry) {
        if (row.values[entry] == 0) continue;
        const int at = out.indptr[row.column(entry) + (fills ? 1 : 2)]++;
        if (!fills) continue;
        out.indices[at] = k;
        out.values[at] = row.values[entry];
      }
      co_await budget.spend(4.0 * row.size);
    }
    if (fills) break;
    std::partial_sum(out.indptr.begin(), out.indptr.end(), out.indptr.begin());
    out.indices.resize(out.indptr.back());
    out.values.resize(out.indptr.back());
  }
}

Task Design::mean_squares(std::vector<double>& out, Budget& budget) const {
  out.assign(width(), 0);
  RowReader read(stored);
  for (int r = 0; r < rows(); ++r) {
    const Row row = read(r);
    for (int entry = 0; entry < row.size; ++entry) {
      const double x = row.values[entry];
      out[row.column(entry)] += x * (shift.empty() ? x : x + (2 * shift[row.column(entry)])) / rows();
    }
    co_await budget.spend(4 * row_work(stored));
  }
  for (int column = 0; column < count(shift); ++column) out[column] += square(shift[column]);
  out.back() = 1;
}

}  // namespace widemargin::primal
