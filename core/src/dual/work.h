// What the solver's steps cost, in a `Budget`'s units, as fitted to timings in WebAssembly. Paths are chosen
// by these figures and never by a clock, so every machine takes the same one.
#pragma once

#include <cmath>

namespace widemargin::work {

/// One pass over a problem's variables.
constexpr double sweep(double variables) { return 5 * variables; }

constexpr double smo_step(double set_size, int value_bytes) { return 50 + (0.08 * value_bytes * set_size); }

/// Adding a moved variable's kernel row to the gradient, and having gathered it for the set.
constexpr double gradient_update(double points, double set_size) { return (0.1 * points) + (0.4 * set_size); }

/// The size of a set whose rows cost as much to gather as a sweep does.
inline double balanced_set(double variables) { return std::sqrt(sweep(variables) / gradient_update(0, 1)); }

/// Giving a Cholesky factor of this order one more column.
constexpr double factor_column(double order) { return 0.15 * order * (order + 60); }

constexpr double admission(double basis, double set_size) { return factor_column(basis) + (0.5 * set_size); }

/// The sum of `admission` from an empty basis.
constexpr double admissions(double variables, double set_size) {
  return variables * ((0.05 * variables * (variables + 90)) + (0.5 * set_size));
}

constexpr double active_set_step(double basis, double set_size) {
  return (0.25 * (basis + 10) * (set_size + (2 * basis))) + 500;
}

constexpr double row_product(double entries) { return 4 + entries; }

/// A whole problem that ends with this many support vectors, for progress alone. Under a kernel, each is
/// passed by every row about twice. Under the linear one, every row is read about a hundred times.
constexpr double kernel_fit(double rows, double support, double value_work) {
  return 2 * rows * support * value_work;
}
constexpr double linear_fit(double rows, double entries) { return 100 * rows * row_product(entries); }

}  // namespace widemargin::work
