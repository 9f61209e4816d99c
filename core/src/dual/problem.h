// The one problem that every formulation poses (Chang and Lin, "LIBSVM", 2011), in signed variables:
//
//     minimise ½ βᵀKβ + pᵀβ   subject to   lower ≤ β ≤ upper,   Σβ fixed in each of one or two groups.
//
// With the gradient g = Kβ + p, β is optimal when each group has a bias λ such that g ≥ λ wherever β can
// rise and g ≤ λ wherever it can fall. With one group, the intercept is −λ.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "support/numbers.h"
#include "widemargin/types.h"

namespace widemargin {

/// λ for each group.
using Biases = std::array<double, 2>;

/// The two ends of one group's KKT conditions.
struct Extremes {
  double lowest_rising = infinity;
  double highest_falling = -infinity;

  [[nodiscard]] double gap() const { return highest_falling - lowest_rising; }
  /// Halfway between the ends, or the one that is finite.
  [[nodiscard]] double middle() const;
};

struct Survey {
  std::array<Extremes, 2> groups;

  /// The KKT violation.
  [[nodiscard]] double gap() const { return std::max({groups[0].gap(), groups[1].gap(), 0.0}); }
  [[nodiscard]] Biases middles() const { return {groups[0].middle(), groups[1].middle()}; }
};

struct Problem {
  /// Rows of the space. Regression has two variables for each, one whole list after the other.
  std::vector<int> points;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> beta;
  std::vector<double> gradient;
  /// The variables from here on form the second group.
  int split = 0;

  [[nodiscard]] int size() const { return count(beta); }
  [[nodiscard]] int group_count() const { return split < size() ? 2 : 1; }
  [[nodiscard]] int group_of(int v) const { return static_cast<int>(v >= split); }
  [[nodiscard]] int begin(int group) const { return group == 0 ? 0 : split; }
  [[nodiscard]] int end(int group) const { return group == 0 ? split : size(); }
  /// Where a variable's point stands in `points`.
  [[nodiscard]] int place(int v) const { return v < count(points) ? v : v - count(points); }
  [[nodiscard]] int point(int v) const { return points[place(v)]; }

  [[nodiscard]] bool can_rise(int v) const { return beta[v] < upper[v]; }
  [[nodiscard]] bool can_fall(int v) const { return beta[v] > lower[v]; }
  [[nodiscard]] bool is_free(int v) const { return can_rise(v) && can_fall(v); }
  /// How far a variable can move in the direction of `sign`.
  [[nodiscard]] double room(int v, double sign) const {
    return sign > 0 ? upper[v] - beta[v] : beta[v] - lower[v];
  }

  /// How far the gradient of a variable at a bound is from setting its group's gap. It is 0 for a free one.
  [[nodiscard]] double slack(int v, const Survey& survey) const {
    const Extremes& ends = survey.groups[group_of(v)];
    if (is_free(v)) return 0;
    return can_rise(v) ? gradient[v] - ends.lowest_rising : ends.highest_falling - gradient[v];
  }

  /// Moves a variable, and puts it on its bound if only rounding would keep it off.
  void shift(int v, double change);

  [[nodiscard]] Survey survey() const;
  [[nodiscard]] std::vector<int> free_variables() const;
  /// The mean gradient of each group's free variables or, with none, the middle of its extremes.
  [[nodiscard]] Biases biases() const;
  /// The variables of the points at these places, which ascend.
  [[nodiscard]] std::vector<int> variables_at(std::span<const int> places) const;
  /// The problem in these variables, which ascend, with the others held still.
  [[nodiscard]] Problem extract(std::span<const int> variables) const;

  /// Σ values[v] k(point(v), ·), with one term for each point whose total is not zero, named by its place.
  [[nodiscard]] Expansion collect(std::span<const double> values) const;
  /// The same terms, named by their rows.
  [[nodiscard]] Expansion by_row(Expansion by_place) const;
  /// β, by row.
  [[nodiscard]] Expansion terms() const { return by_row(collect(beta)); }
  /// gradient[v] += sums[place(v)].
  void add_to_gradient(std::span<const double> sums);
};

/// Rounding may add this many variables to a selection.
inline constexpr int selection_excess = 8;

/// `kept`, and about `fresh` others that violate the KKT conditions most or come nearest to it, shared
/// between those that would rise and those that would fall. They come in ascending order.
std::vector<int> select_variables(const Problem& problem, const Survey& survey, std::span<const int> kept,
                                  int fresh);

}  // namespace widemargin
