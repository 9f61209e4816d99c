// A start for a large problem, from the solution of a sample of it.
//
// A sample's f is near that of the whole. It tells which variables will end at a bound, and which lie so near
// the margin that only the solver can tell. The sample keeps its bounds, so its multipliers are valid for the
// whole.
#include <algorithm>
#include <cmath>

#include "dual/stages.h"

namespace widemargin {
namespace {

/// Ties are broken by at most this share of the sample's gap, so that a rank can stand as a threshold.
constexpr double tie_share = 1e-3;

/// The variables of one sign. Every variable has one bound at zero.
struct Side {
  int begin = 0;
  int end = 0;
  double sign = 0;
  /// The sum of the other bounds' sizes.
  double capacity = 0;
};

std::array<Side, 2> sides_of(const Problem& problem) {
  std::array<Side, 2> sides{{{.sign = -1}, {.end = problem.size(), .sign = 1}}};
  for (int v = 0; v < problem.size(); ++v) {
    const bool negative = problem.lower[v] < 0;
    if (negative) sides[0].end = sides[1].begin = v + 1;
    sides[negative ? 0 : 1].capacity += problem.upper[v] - problem.lower[v];
  }
  return sides;
}

/// Moves the `rank` lowest of `values` to the front, drops the rest, and returns the next lowest.
double cut(std::vector<double>& values, int rank) {
  if (rank <= 0) return -infinity;
  if (rank >= count(values)) return infinity;
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  values.resize(rank + 1);
  return values.back();
}

}  // namespace

PosedProblem sample_of(const PosedProblem& problem, const Tuning::Sample& tuning) {
  const int rows = count(problem.points);
  const std::vector<int> places = sample_of(sequence(rows), (rows + tuning.stride - 1) / tuning.stride);
  const std::vector<int> variables = problem.variables_at(places);
  PosedProblem sample{problem.extract(variables), picked(problem.linear, variables), problem.sums,
                      problem.goal};
  sample.points.resize(places.size());
  std::ranges::fill(sample.beta, 0);
  for (double& sum : sample.sums) sum /= tuning.stride;
  sample.restore_sums();
  sample.goal.tol = tuning.tol;
  return sample;
}

std::vector<int> follow_sample(PosedProblem& problem, const Solution& sample, std::span<const double> sums,
                               const Tuning::Sample& tuning) {
  problem.gradient = problem.linear;
  problem.add_to_gradient(sums);
  const std::array sides = sides_of(problem);
  const double tilt = tie_share * problem.goal.unit_of_f(sample.biases) * tuning.tol / problem.size();
  std::vector<int> near_margin;
  for (int s = 0; s < 2; ++s) {
    const Side& side = sides[s];
    if (side.begin == side.end) continue;
    const int group = problem.group_of(side.begin);
    // Negative where a variable would leave zero.
    const auto excess = [&](int v) {
      return (side.sign * (problem.gradient[v] - sample.biases[group])) + (tilt * v);
    };
    std::vector<double> excesses(side.end - side.begin);
    int violators = 0;
    for (int v = side.begin; v < side.end; ++v) {
      excesses[v - side.begin] = excess(v);
      violators += static_cast<int>(excess(v) < 0);
    }
    const double fixed_sum = std::abs(problem.sums[group]);
    const double mass = fixed_sum > 0 ? fixed_sum : std::ranges::min(sample.saturated) * tuning.stride;
    const int filled = static_cast<int>(std::ceil(count(excesses) * mass / side.capacity));
    // The band, in ranks on either side of the margin, grows with how many lie on and inside it.
    const int band = static_cast<int>(tuning.band_rows + (tuning.band_per_free * sample.free[s]) +
                                      (tuning.band_per_bounded * filled));
    const double above = cut(excesses, std::max(filled, violators) + band);
    const double middle = cut(excesses, filled);
    const double below = cut(excesses, filled - band);
    for (int v = side.begin; v < side.end; ++v) {
      problem.beta[v] = excess(v) < middle ? problem.upper[v] + problem.lower[v] : 0;
      if (excess(v) >= below && excess(v) < above) near_margin.push_back(v);
    }
  }
  problem.restore_sums();
  return near_margin;
}

}  // namespace widemargin
