#include "primal/losses.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/simd.h"

namespace widemargin::primal {
namespace {

using Pair = simd::Vector<double>;
using simd::load;
using simd::magnitude;
using simd::splat;
using simd::where;

/// Two neighbouring losses, held in registers.
class Reader {
 public:
  explicit Reader(const Losses& losses)
      : targets_(losses.targets.data()),
        costs_(losses.costs.data()),
        centres_(losses.centres.empty() ? nullptr : losses.centres.data()),
        width_(losses.width),
        epsilon_(splat(losses.shape.epsilon)),
        wrong_side_(losses.shape.two_sided ? -infinity : 0),
        cap(splat(losses.shape.squared ? infinity : 1)),
        gain(losses.gain()) {}

  [[nodiscard, gnu::always_inline]] Pair cost(int k) const { return magnitude(load(costs_ + k)); }
  [[nodiscard, gnu::always_inline]] Pair residual(int k, Pair f) const { return load(targets_ + k) - f; }
  [[nodiscard, gnu::always_inline]] Pair centre(int k) const {
    return centres_ == nullptr ? Pair{} : load(centres_ + k);
  }
  /// e, with the sign of t − f.
  [[nodiscard, gnu::always_inline]] Pair excess(int k, Pair residual) const {
    const Pair e = residual - simd::clamp(residual, -epsilon_, epsilon_);
    return where(e * load(costs_ + k) > wrong_side_, e);
  }
  /// β/U.
  [[nodiscard, gnu::always_inline]] Pair share(int k, Pair f) const {
    return simd::clamp(gain * excess(k, residual(k, f) + (width_ * centre(k))), -cap, cap);
  }

 private:
  const double* targets_;
  const double* costs_;
  const double* centres_;
  double width_;
  Pair epsilon_;
  double wrong_side_;

 public:
  Pair cap;
  double gain;
};

[[gnu::noinline]] std::vector<double> picked(const std::vector<double>& numbers,
                                             std::span<const int> places) {
  std::vector<double> kept(numbers.empty() ? 0 : round_up(count(places), 2));
  for (int k = 0; k < count(places) && !numbers.empty(); ++k) kept[k] = numbers[places[k]];
  return kept;
}

}  // namespace

Losses::Losses(LossShape shape, std::vector<double> targets, std::vector<double> costs)
    : shape(shape), examples(sequence(count(targets))), targets(std::move(targets)), costs(std::move(costs)) {
  for (auto* numbers : {&this->targets, &this->costs, &values, &slopes, &multipliers})
    numbers->resize(round_up(size(), 2));
}

Losses losses_of(const LinearProblem& problem) {
  const bool has_classes = !problem.shape.two_sided;
  // A table, since a branch on the class would be mispredicted half the time.
  const std::array by_class{has_classes ? -problem.cost : problem.cost, problem.positive_cost};
  const int size = count(problem.targets);
  std::vector<double> targets(size + 1);
  std::vector<double> costs(size + 1);
  for (int k = 0; k < size; ++k) {
    const int positive = has_classes ? problem.positive[problem.class_of(k)] : 0;
    targets[k] = has_classes ? (2 * positive) - 1 : problem.targets[k];
    costs[k] = by_class[positive] * problem.weight(k);
  }
  targets.pop_back();
  costs.pop_back();
  return {problem.shape, std::move(targets), std::move(costs)};
}

Losses Losses::subset(std::span<const int> places) const {
  Losses part;
  part.shape = shape;
  part.width = width;
  part.examples.resize(places.size());
  for (int k = 0; k < count(places); ++k) part.examples[k] = examples[places[k]];
  for (const auto numbers :
       {&Losses::targets, &Losses::costs, &Losses::values, &Losses::multipliers, &Losses::centres})
    part.*numbers = picked(this->*numbers, places);
  part.slopes.resize(part.values.size());
  return part;
}

Losses Losses::sample(double share, int least) const {
  const auto side = [this](int k) { return static_cast<int>(costs[k] > 0); };
  Pair positives{};
  Pair positive_cost{};
  Pair negative_cost{};
  for (int k = 0; k < size(); k += 2) {
    const Pair cost = load(&costs[k]);
    positives += where(cost > 0, splat(1.0));
    positive_cost += where(cost > 0, cost);
    negative_cost += where(cost < 0, cost);
  }
  const std::array totals{simd::sum(negative_cost), simd::sum(positive_cost)};
  const std::array cuts{std::max(share, least / (size() - simd::sum(positives) + 1)),
                        std::max(share, least / (simd::sum(positives) + 1))};
  std::vector<int> places;
  std::array<double, 2> kept{};
  for (int k = 0, end = size(); k < end; ++k) {
    if (golden_fraction(k) >= std::max(cuts[0], cuts[1]) || golden_fraction(k) >= cuts[side(k)]) continue;
    places.push_back(k);
    kept[side(k)] += costs[k];
  }
  Losses part = subset(places);
  for (int k = 0; k < part.size(); ++k) part.costs[k] *= totals[side(places[k])] / kept[side(places[k])];
  return part;
}

double Losses::total_cost() const {
  Pair total{};
  for (int k = 0; k < size(); k += 2) total += magnitude(load(&costs[k]));
  return simd::sum(total);
}

double Losses::mean(std::span<const double> numbers) const {
  Pair total{};
  for (int k = 0; k < size(); k += 2) total += magnitude(load(&costs[k])) * load(&numbers[k]);
  return simd::sum(total) / total_cost();
}

double Losses::typical_share() const {
  double mass = 0;
  for (const double beta : multipliers) mass += std::abs(beta);
  return mass / (count(multipliers) - std::ranges::count(multipliers, 0.0)) * size() / total_cost();
}

double Losses::loss(double scale, double shift) const {
  const Reader at(*this);
  Pair total{};
  for (int k = 0; k < size(); k += 2) {
    const Pair e = at.excess(k, at.residual(k, (scale * load(&values[k])) + shift));
    total += at.cost(k) * (shape.squared ? e * e : magnitude(e));
  }
  return simd::sum(total);
}

void Losses::respond(int first, int size, Sums& sums) {
  const Reader at(*this);
  const bool squared = shape.squared;
  const bool smoothed = width > 0;
  const double epsilon = shape.epsilon;
  const double* f = values.data();
  double* beta = multipliers.data();
  double* change = slopes.data();
  Pair loss{};
  Pair gap{};
  Pair movement{};
  Pair farthest{};
  simd::Bits<double> nonzeros{};
  simd::Bits<double> changes{};
  for (int k = first; k < first + size; k += 2) {
    const Pair cost = at.cost(k);
    const Pair residual = at.residual(k, load(f + k));
    const Pair e = at.excess(k, residual);
    const Pair own = squared ? e * e : magnitude(e);
    const Pair share = smoothed ? at.share(k, load(f + k)) : at.gain * e;
    loss += cost * own;
    if (smoothed) {
      gap += cost *
             (own - (share * (squared ? residual - (share / 4) : residual)) + (epsilon * magnitude(share)));
      const Pair moved = where(cost > 0, share - at.centre(k));
      movement += cost * moved * moved;
      farthest = simd::max(farthest, magnitude(moved));
    }
    const Pair next = cost * share;
    nonzeros -= next != 0;
    changes -= next != load(beta + k);
    simd::store(change + k, next - load(beta + k));
    simd::store(beta + k, next);
  }
  sums.loss += simd::sum(loss);
  sums.gap += std::max(simd::sum(gap), 0.0);
  sums.movement += width * simd::sum(movement) / 2;
  sums.violation = std::max(sums.violation, width * simd::highest(farthest));
  sums.nonzeros += nonzeros[0] + nonzeros[1];
  sums.changes += changes[0] + changes[1];
}

Slope Losses::slope(double step) const {
  const Reader at(*this);
  Pair first{};
  Pair second{};
  for (int k = 0; k < size(); k += 2) {
    const Pair rate = load(&slopes[k]);
    const Pair share = at.share(k, load(&values[k]) + (step * rate));
    first -= ((at.cost(k) * share) - load(&multipliers[k])) * rate;
    second += where((share != 0) & (magnitude(share) < at.cap), at.cost(k) * rate * rate);
  }
  return {simd::sum(first), at.gain * simd::sum(second)};
}

Curved Losses::curved() const {
  const double gain = this->gain();
  Curved curved{std::vector<int>(size()), std::vector<double>(size())};
  int kept = 0;
  for (int k = 0; k < size(); ++k) {
    const double beta = std::abs(multipliers[k]);
    const double cost = std::abs(costs[k]);
    curved.examples[kept] = examples[k];
    curved.curvatures[kept] = gain * cost;
    kept += static_cast<int>(beta != 0) & static_cast<int>(shape.squared || beta < cost);
  }
  curved.examples.resize(kept);
  curved.curvatures.resize(kept);
  return curved;
}

std::vector<int> Losses::near_change(double reach) const {
  const Reader at(*this);
  std::vector<int> places(values.size());
  int kept = 0;
  for (int k = 0; k < size(); k += 2) {
    const Pair f = load(&values[k]);
    const Pair beta = load(&multipliers[k]);
    const auto changes =
        (at.cost(k) * at.share(k, f - reach) != beta) | (at.cost(k) * at.share(k, f + reach) != beta);
    for (int lane = 0; lane < 2; ++lane) {
      places[kept] = k + lane;
      kept += static_cast<int>(changes[lane] != 0);
    }
  }
  places.resize(kept);
  return places;
}

std::vector<int> Losses::pack_nonzeros(const std::vector<double>& numbers) {
  std::vector<int> packed(size());
  int kept = 0;
  for (int k = 0; k < size(); ++k) {
    packed[kept] = examples[k];
    slopes[kept] = numbers[k];
    kept += static_cast<int>(numbers[k] != 0);
  }
  packed.resize(kept);
  return packed;
}

void Losses::recentre() {
  centres.resize(costs.size());
  for (int k = 0; k < size(); ++k) centres[k] = multipliers[k] / std::abs(costs[k]);
}

double Losses::way_to_middle() const {
  // A β this share of U from a bound counts as on it.
  constexpr double negligible = 1e-6;
  double least = -infinity;
  double most = infinity;
  for (int k = 0; k < size(); ++k) {
    const double residual = targets[k] - values[k];
    const double share = multipliers[k] / std::abs(costs[k]);
    if (share < (shape.two_sided || costs[k] > 0 ? 1 : 0) - negligible)
      least = std::max(least, residual - (share < -negligible ? -shape.epsilon : shape.epsilon));
    if (share > (shape.two_sided || costs[k] < 0 ? -1 : 0) + negligible)
      most = std::min(most, residual - (share > negligible ? shape.epsilon : -shape.epsilon));
  }
  return least < most && std::isfinite(most - least) ? (least + most) / 2 : 0;
}

}  // namespace widemargin::primal
