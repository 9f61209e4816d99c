// Choosing the variables to work on next.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "dual/problem.h"
#include "support/simd.h"

namespace widemargin {
namespace {

// Variables are ranked by a histogram, which is several times quicker than a partial sort. A rank is the
// distance from the worst violator, in 32nds of the gap. Risers come first, then fallers.
constexpr int ranks_per_gap = 32;
constexpr int ranks = 4 * ranks_per_gap;
constexpr int unranked = ranks - 1;
constexpr int always = 2 * ranks;

/// A probability of 1, in fixed point.
constexpr int certainty = 1 << 29;

using Counts = std::array<int, always + 1>;

void rank_group(const Problem& problem, int group, const Survey& survey, std::int32_t* ranked) {
  const Extremes& ends = survey.groups[group];
  const double scale = ranks_per_gap / survey.gap();
  const auto last_rank = simd::splat(double{unranked});
  const auto rank = [&](auto load) {
    const auto g = load(problem.gradient);
    const auto beta = load(problem.beta);
    const auto rising =
        beta < load(problem.upper) ? simd::min(last_rank, (g - ends.lowest_rising) * scale) : last_rank;
    const auto falling =
        beta > load(problem.lower) ? simd::min(last_rank, (ends.highest_falling - g) * scale) : last_rank;
    return simd::to_integers(falling < rising ? falling + double{ranks} : rising);
  };
  const int last = problem.end(group) - 1;
  int v = problem.begin(group);
  for (; v < last; v += 2) {
    const auto pair = rank([v](const auto& values) { return simd::load(&values[v]); });
    ranked[v] = pair[0];
    ranked[v + 1] = pair[2];
  }
  if (v == last) ranked[v] = rank([v](const auto& values) { return simd::splat(values[v]); })[0];
}

/// Gives each rank of one side its chance of being chosen, so that the first `quota` are, and counts them.
int ration(const int* counts, int quota, int* chances) {
  int taken = 0;
  for (int rank = 0; rank < unranked && taken < quota; ++rank) {
    if (counts[rank] == 0) continue;
    const int wanted = std::min(quota - taken, counts[rank]);
    chances[rank] = static_cast<int>(static_cast<double>(certainty) * wanted / counts[rank]);
    taken += wanted;
  }
  return taken;
}

}  // namespace

std::vector<int> select_variables(const Problem& problem, const Survey& survey, std::span<const int> kept,
                                  int fresh) {
  std::vector<std::int32_t> ranked(problem.size());
  for (int group = 0; group < problem.group_count(); ++group)
    rank_group(problem, group, survey, ranked.data());
  for (const int v : kept) ranked[v] = always;

  std::vector<int> chosen(kept.size() + fresh + selection_excess);
  int size = 0;
  const int quota = fresh / problem.group_count();
  std::vector<int> candidates(problem.size());
  for (int group = 0; group < problem.group_count(); ++group) {
    int candidate_count = 0;
    for (int v = problem.begin(group), end = problem.end(group); v < end; ++v) {
      candidates[candidate_count] = v;
      candidate_count += static_cast<int>(ranked[v] != unranked);
    }
    const auto in_reach = std::span(candidates).first(candidate_count);
    Counts counts{};
    for (const int v : in_reach) ++counts[ranked[v]];
    const int fallers = std::accumulate(&counts[ranks], &counts[always], 0);
    Counts chances{};
    chances[always] = certainty;
    const int risers = ration(counts.data(), std::max(quota / 2, quota - fallers), chances.data());
    ration(&counts[ranks], quota - risers, &chances[ranks]);
    // Systematic sampling (Madow, 1949) of the last rank that is reached, among risers and among fallers.
    std::array<int, 3> credits{certainty - 1, certainty - 1, 0};
    for (const int v : in_reach) {
      int& credit = credits[ranked[v] / ranks];
      const int total = credit + chances[ranked[v]];
      chosen[size] = v;
      size += total / certainty;
      credit = total % certainty;
    }
  }
  chosen.resize(size);
  return chosen;
}

}  // namespace widemargin
