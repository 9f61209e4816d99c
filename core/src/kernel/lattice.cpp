// Pixels, counts and indicators are whole multiples of one step. Their dot products can be taken exactly in
// 16-bit integers, of which a vector multiplies eight at once.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernel/space.h"

namespace widemargin {
namespace {

constexpr int sampled_rows = 16;
/// The smallest value may be several steps: pixels over 255, saved to three digits, start at 0.004.
constexpr int most_steps_in_smallest = 10;
constexpr double largest_integer = std::numeric_limits<std::int16_t>::max() - 1;
/// |x·z| ≤ ‖x‖‖z‖ then fits in 32 bits.
constexpr double largest_norm = 2e9;
/// Rounding a row to the lattice may move it by this share of its length, as single precision would.
constexpr double tolerance = 2 * roundoff<float>;

/// The nearest integer to a small number.
double nearest(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

bool lie_on_lattice(const Points& points, std::span<const int> rows, double step) {
  const double inverse = 1 / step;
  return std::ranges::all_of(rows, [&](int point) {
    const Row row = points.row(point);
    double moved = 0;
    double largest = 0;
    for (int entry = 0; entry < row.size; ++entry) {
      const double steps = row.values[entry] * inverse;
      moved += square(steps - nearest(steps));
      largest = std::max(largest, std::abs(steps));
    }
    const double norm = points.norms[point] * inverse * inverse;
    return largest <= largest_integer && norm <= largest_norm && moved <= square(tolerance) * norm;
  });
}

/// The least-squares step near `guess`. The guess alone would multiply one value's rounding.
double refine(const Points& points, std::span<const int> rows, double guess) {
  double products = 0;
  double squares = 0;
  for (const int point : rows) {
    const Row row = points.row(point);
    for (int entry = 0; entry < row.size; ++entry) {
      const double steps = nearest(row.values[entry] / guess);
      products += steps * row.values[entry];
      squares += steps * steps;
    }
  }
  return products / squares;
}

/// Whether these rows are long and full enough for integers to be quicker.
bool suits_integers(const Points& points, std::span<const int> rows, const Tuning::Lattice& tuning) {
  int entries = 0;
  int pairs = 0;
  for (const int point : sample_of(rows, sampled_rows)) {
    const Row row = points.row(point);
    for (int entry = 0; entry < row.size; ++entry)
      pairs += static_cast<int>(entry == 0 || row.column(entry) / 2 != row.column(entry - 1) / 2);
    entries += row.size;
  }
  return points.entries_per_row() >= tuning.least_entries && pairs <= tuning.most_pairs_per_entry * entries;
}

}  // namespace

double lattice_step(const Points& points, std::span<const int> rows, const Tuning::Lattice& tuning) {
  if (!suits_integers(points, rows, tuning)) return 0;
  const std::vector<int> sample = sample_of(rows, sampled_rows);
  double smallest = infinity;
  double largest = 0;
  for (const int point : sample) {
    const Row row = points.row(point);
    for (const double value : std::span(row.values, row.size)) {
      if (value != 0) smallest = std::min(smallest, std::abs(value));
      largest = std::max(largest, std::abs(value));
    }
  }
  if (largest == 0) return 0;
  for (int steps = 1; steps <= most_steps_in_smallest && largest * steps <= largest_integer * smallest;
       ++steps) {
    const double step = refine(points, sample, smallest / steps);
    if (lie_on_lattice(points, sample, step) && lie_on_lattice(points, rows, step)) return step;
  }
  return 0;
}

}  // namespace widemargin
