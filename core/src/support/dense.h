// Vectorised operations on plain arrays.
#pragma once

#include <span>

namespace widemargin {

double dot(const double* a, const double* b, int length);
/// Over the length of `a`.
double dot(std::span<const double> a, std::span<const double> b);

/// From the first value to the last.
double sum_of(std::span<const double> values);
/// ‖x‖∞.
double largest_size(std::span<const double> values);
/// False if any value is not finite, or if their sum overflows.
bool is_finite_sum(std::span<const double> values);

/// y += scale × x.
void add_scaled(double* y, double scale, const double* x, int length);
/// Over the length of `x`.
void add_scaled(std::span<double> y, double scale, std::span<const double> x);

/// out += Σ factors[r] rows[r]. Its length is a multiple of four.
void add_rows(std::span<const double* const> rows, const double* factors, std::span<double> out);

}  // namespace widemargin
