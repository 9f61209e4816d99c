#include "dual/problem.h"

#include <cmath>

#include "support/dense.h"
#include "support/simd.h"

namespace widemargin {

double Extremes::middle() const {
  if (lowest_rising == infinity) return highest_falling == -infinity ? 0 : highest_falling;
  return highest_falling == -infinity ? lowest_rising : (lowest_rising + highest_falling) / 2;
}

void Problem::shift(int v, double change) {
  const double rounding =
      (64 * roundoff<double> * std::abs(change)) + (4 * roundoff<double> * std::abs(beta[v]));
  if (room(v, change) - std::abs(change) > rounding) {
    beta[v] += change;
  } else if (change != 0) {
    beta[v] = change > 0 ? upper[v] : lower[v];
  }
}

Survey Problem::survey() const {
  Survey survey;
  for (int group = 0; group < group_count(); ++group) {
    const auto unreached = simd::splat(infinity);
    auto lowest = unreached;
    auto highest = -unreached;
    const auto include = [&](auto load) {
      const auto g = load(gradient);
      lowest = simd::min(lowest, load(beta) < load(upper) ? g : unreached);
      highest = simd::max(highest, load(beta) > load(lower) ? g : -unreached);
    };
    const int last = end(group) - 1;
    int v = begin(group);
    for (; v < last; v += 2) include([v](const auto& values) { return simd::load(&values[v]); });
    if (v == last) include([v](const auto& values) { return simd::splat(values[v]); });
    survey.groups[group] = {std::min<double>(lowest[0], lowest[1]), std::max<double>(highest[0], highest[1])};
  }
  return survey;
}

std::vector<int> Problem::free_variables() const {
  std::vector<int> variables;
  for (int v = 0; v < size(); ++v) {
    // One branch that is seldom taken is far quicker than two that cannot be foreseen.
    if (static_cast<int>(can_rise(v)) + static_cast<int>(can_fall(v)) == 2) variables.push_back(v);
  }
  return variables;
}

Biases Problem::biases() const {
  Biases biases = survey().middles();
  std::array<double, 2> excess{};
  std::array<int, 2> free{};
  for (const int v : free_variables()) {
    excess[group_of(v)] += gradient[v] - biases[group_of(v)];
    ++free[group_of(v)];
  }
  for (int group = 0; group < 2; ++group) biases[group] += excess[group] / std::max(free[group], 1);
  return biases;
}

std::vector<int> Problem::variables_at(std::span<const int> places) const {
  std::vector<int> variables;
  for (int first = 0; first < size(); first += count(points)) {
    for (const int place : places) variables.push_back(first + place);
  }
  return variables;
}

Problem Problem::extract(std::span<const int> variables) const {
  Problem part{std::vector<int>(variables.size()), picked(lower, variables), picked(upper, variables),
               picked(beta, variables), picked(gradient, variables)};
  for (int k = 0; k < count(variables); ++k) {
    part.points[k] = point(variables[k]);
    part.split += static_cast<int>(variables[k] < split);
  }
  return part;
}

Expansion Problem::collect(std::span<const double> values) const {
  const int places = count(points);
  Expansion expansion{std::vector<int>(places), std::vector<double>(places)};
  int terms = 0;
  for (int place = 0; place < places; ++place) {
    const double total = values[place] + (size() > places ? values[places + place] : 0);
    expansion.support[terms] = place;
    expansion.coef[terms] = total;
    terms += static_cast<int>(total != 0);
  }
  expansion.support.resize(terms);
  expansion.coef.resize(terms);
  return expansion;
}

Expansion Problem::by_row(Expansion by_place) const {
  for (int& term : by_place.support) term = points[term];
  return by_place;
}

void Problem::add_to_gradient(std::span<const double> sums) {
  for (int first = 0; first < size(); first += count(points))
    add_scaled(&gradient[first], 1, sums.data(), count(points));
}

}  // namespace widemargin
