#include "linear/losses.h"

#include <cmath>

#include "support/numbers.h"

namespace widemargin::linear {
namespace {

using Pair = simd::Vector<double>;
using simd::clamp;
using simd::load;
using simd::magnitude;
using simd::splat;
using simd::where;

}  // namespace

Losses::Losses(const Problem& problem, std::span<const int> rows)
    : problem_(problem),
      size_(rows.size()),
      targets_(round_up(count(rows), 2)),
      costs_(targets_.size()),
      values_(targets_.size()),
      change_(targets_.size()),
      multipliers_(targets_.size()) {
  const double share = static_cast<double>(problem.targets.size()) / count(rows);
  // Tables, since a branch on the class would be mispredicted half the time.
  const std::array costs{share * problem.cost, share * problem.positive_cost};
  for (int k = 0; k < count(rows); ++k) {
    const double target = problem.targets[rows[k]];
    const int positive = static_cast<int>(target == problem.positive);
    targets_[k] = problem.is_regression() ? target : (2 * positive) - 1;
    costs_[k] = costs[positive] * problem.weight(rows[k]);
    total_cost_ += costs_[k];
  }
}

[[gnu::always_inline]] inline Pair Losses::excess(std::size_t k, Pair f) const {
  const Pair y = load(&targets_[k]);
  const Pair residual = y - f;
  if (!problem_.is_regression()) return y * simd::max(y * residual, Pair{});
  return residual - clamp(residual, splat(-problem_.epsilon), splat(problem_.epsilon));
}

[[gnu::always_inline]] inline Pair Losses::response(std::size_t k, Pair f, double gain) const {
  return gain * excess(k, centres_.empty() ? f : f - (width_ * load(&centres_[k])));
}

Losses::Sums Losses::advance(double step) {
  const double gain = this->gain();
  const Pair cap = splat(problem_.squared ? infinity : 1);
  Pair movement{};
  Pair loss{};
  Pair gap{};
  for (std::size_t k = 0; k < size_; k += 2) {
    const Pair f = load(&values_[k]) + (step * load(&change_[k]));
    simd::store(&values_[k], f);
    const Pair cost = load(&costs_[k]);
    const Pair e = excess(k, f);
    const Pair share = clamp(response(k, f, gain), -cap, cap);
    const Pair own_loss = problem_.squared ? e * e : magnitude(e);
    loss += cost * own_loss;
    if (width_ > 0) {
      const Pair residual = load(&targets_[k]) - f - (problem_.squared ? share / 4 : Pair{});
      gap += cost * (own_loss - (share * residual) + (problem_.epsilon * magnitude(share)));
      const Pair moved = centres_.empty() ? share : share - load(&centres_[k]);
      movement += cost * moved * moved;
    }
    simd::store(&multipliers_[k], cost * share);
  }
  return {simd::sum(loss), std::max(simd::sum(gap), 0.0), width_ * simd::sum(movement) / 2};
}

Losses::Slope Losses::slope(double step) const {
  const double gain = this->gain();
  const Pair cap = splat(problem_.squared ? infinity : 1);
  Pair first{};
  Pair second{};
  for (std::size_t k = 0; k < size_; k += 2) {
    const Pair change = load(&change_[k]);
    const Pair share = response(k, load(&values_[k]) + (step * change), gain);
    const Pair weighted = load(&costs_[k]) * change;
    first -= weighted * clamp(share, -cap, cap);
    second += where((share != 0) & (magnitude(share) < cap), weighted * change);
  }
  return {simd::sum(first), gain * simd::sum(second)};
}

void Losses::recentre(std::span<const double> multipliers) {
  centres_.resize(costs_.size());
#pragma clang loop vectorize(disable)
  for (std::size_t k = 0; k < size_; ++k) centres_[k] = multipliers[k] / costs_[k];
}

void Losses::curvatures(std::span<double> out, double floor) const {
  const double gain = this->gain();
#pragma clang loop vectorize(disable)
  for (std::size_t k = 0; k < size_; ++k) {
    const double size = std::abs(multipliers_[k]);
    const int curved = static_cast<int>(size != 0) & static_cast<int>(problem_.squared || size < costs_[k]);
    out[k] = (floor + (curved * (1 - floor))) * gain * costs_[k];
  }
}

}  // namespace widemargin::linear
