#include "prediction/scores.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "support/cholesky.h"
#include "support/dense.h"
#include "support/numbers.h"
#include "support/vector_math.h"

namespace widemargin {
namespace {

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

/// Never 0. It uses the kernels' 2ˣ, since the table behind std::exp would be a tenth of the module.
double sigmoid(std::span<const double> sigmoids, int machine, double value) {
  const double exponent =
      ((sigmoids[2 * machine] * value) + sigmoids[(2 * machine) + 1]) * std::numbers::log2e;
  return 1 / (1 + simd::exp2<double>(simd::splat(std::min(exponent, simd::Exp2<double>::limit)))[0]);
}

void normalize(std::span<double> shares) {
  const double total = sum_of(shares);
  for (double& share : shares) share /= total;
}

}  // namespace

void vote(std::span<const double> values, std::span<double> scores) {
  const int classes = count(scores);
  // Each entry holds its class's summed f against the earlier classes, until its own turn comes.
  std::ranges::fill(scores, all_finite(values) ? 0 : not_a_number);
  std::vector<int> votes(classes);
  const double* value = values.data();
  for (int earlier = 0; earlier < classes; ++earlier) {
    double sum = scores[earlier];
    int own_votes = votes[earlier];
    for (int later = earlier + 1; later < classes; ++later, ++value) {
      const int to_later = static_cast<int>(*value > 0);
      votes[later] += to_later;
      own_votes += 1 - to_later;
      scores[later] += *value;
      sum -= *value;
    }
    scores[earlier] = own_votes + (sum / (3 * (std::abs(sum) + 1)));
  }
}

void couple(std::span<const double> values, std::span<const double> sigmoids,
            std::span<double> probabilities) {
  const int classes = count(probabilities);
  const auto chance_of_later = [&](int pair) {
    // LIBSVM's bound, which keeps the system below well conditioned.
    constexpr double least = 1e-7;
    return std::clamp(sigmoid(sigmoids, pair, values[pair]), least, 1 - least);
  };
  if (classes == 2) {
    probabilities[1] = chance_of_later(0);
    probabilities[0] = 1 - probabilities[1];
    return;
  }
  // Minimising pᵀQp = Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)² with Σp = 1 makes p proportional to (Q + 11ᵀ)⁻¹1.
  std::vector<double> system(static_cast<std::size_t>(classes) * classes, 1);
  for (int earlier = 0, pair = 0; earlier < classes; ++earlier) {
    for (int later = earlier + 1; later < classes; ++later, ++pair) {
      const double chance = chance_of_later(pair);
      system[(earlier * classes) + earlier] += square(chance);
      system[(later * classes) + later] += square(1 - chance);
      system[(later * classes) + earlier] -= chance * (1 - chance);
    }
  }
  std::ranges::fill(probabilities, 1);
  Cholesky factor;
  for (int c = 0; c < classes; ++c) factor.append({&system[c * classes], &system[c * classes] + c + 1});
  factor.solve(probabilities);
  for (double& probability : probabilities) probability = std::max(probability, 0.0);
  normalize(probabilities);
}

void estimate_probabilities(const DecisionRule& rule, std::span<const double> values,
                            std::span<double> probabilities) {
  if (!all_finite(values)) {
    std::ranges::fill(probabilities, not_a_number);
  } else if (rule.one_vs_rest || rule.sigmoids_by_class) {
    if (rule.sigmoids_by_class) {
      vote(values, probabilities);
      values = probabilities;
    }
    for (int c = 0; c < rule.class_count; ++c) probabilities[c] = sigmoid(rule.sigmoids, c, values[c]);
    if (!rule.multilabel) normalize(probabilities);
  } else {
    couple(values, rule.sigmoids, probabilities);
  }
}

void score_classes(const DecisionRule& rule, std::span<const double> values, std::span<double> scores) {
  if (!rule.sigmoids.empty()) {
    estimate_probabilities(rule, values, scores);
    if (rule.class_weights.empty()) return;
    for (int c = 0; c < rule.class_count; ++c) {
      const double weighted = scores[c] * rule.class_weights[c];
      scores[c] = rule.multilabel ? weighted / (weighted + (1 - scores[c])) : weighted;
    }
    if (!rule.multilabel) normalize(scores);
  } else if (!rule.one_vs_rest) {
    vote(values, scores);
  } else if (all_finite(values)) {
    std::ranges::copy(values, scores.begin());
  } else {
    std::ranges::fill(scores, not_a_number);
  }
}

double* classify_rows(const DecisionRule& rule, int machines, std::span<const double> values,
                      double* classes) {
  // 0 × f is NaN unless f is finite.
  if (rule.sigmoids.empty() && machines == 1) {
    for (const double f : values) *classes++ = static_cast<int>(f > 0) + (0 * f);
    return classes;
  }
  std::vector<double> scores(rule.class_count);
  for (; !values.empty(); values = values.subspan(machines)) {
    const std::span own = values.first(machines);
    // Against the rest, each f is its class's score already.
    const bool is_scored = rule.one_vs_rest && rule.sigmoids.empty() && all_finite(own);
    if (!is_scored) score_classes(rule, own, scores);
    *classes++ = first_largest(is_scored ? own : scores);
  }
  return classes;
}

double first_largest(std::span<const double> scores) {
  // Two passes, since one would wait at each score for the last comparison.
  const double most = std::accumulate(scores.begin(), scores.end(), scores[0], simd::max<double>);
  return std::isnan(most) ? not_a_number : std::ranges::find(scores, most) - scores.begin();
}

}  // namespace widemargin
