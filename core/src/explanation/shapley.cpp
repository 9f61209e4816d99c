// The RBF kernel is a product over the players. If player j's factor is aⱼ at the row and bⱼ at a background
// row, its effect is (aⱼ − bⱼ) ∫₀¹ Πₗ≠ⱼ (t aₗ + (1 − t) bₗ) dt (Owen, 1972), by Gauss–Legendre quadrature.
#include <cmath>
#include <utility>

#include "support/numbers.h"
#include "support/vector_math.h"
#include "widemargin/explanation.h"

namespace widemargin {
namespace {

using simd::load, simd::store;
using Pair = simd::Vector<double>;

int column_of(const RowsView& rows, int row, int entry) {
  if (entry == rows.indptr[row + 1]) return std::numeric_limits<int>::max();
  return rows.indices != nullptr ? rows.indices[entry] : entry - rows.indptr[row];
}

/// Each player's factor of k(row, support vector). `exp2` never gives 0, so a factor can be divided out.
void write_factors(const RbfGame& game, const RowsView& rows, int row, int vector, double gamma,
                   double* out) {
  const RowsView& vectors = *game.support_vectors;
  const auto add = [&](int column, double gap) {
    out[game.player_of[column]] += square(gap * game.factor[column]);
  };
  std::fill_n(out, game.players, 0);
  int i = rows.indptr[row];
  int k = vectors.indptr[vector];
  const bool dense = rows.indices == nullptr && vectors.indices == nullptr;
  for (int column = 0; dense && i < rows.indptr[row + 1]; ++column)
    add(column, rows.values[i++] - vectors.values[k++]);
  while (i < rows.indptr[row + 1] || k < vectors.indptr[vector + 1]) {
    const int own = column_of(rows, row, i);
    const int other = column_of(vectors, vector, k);
    add(std::min(own, other),
        (own <= other ? rows.values[i++] : 0) - (other <= own ? vectors.values[k++] : 0));
  }
  for (int j = 0; j < game.players; j += 2)
    store(out + j, simd::exp2<double>(load(out + j) * (-gamma * std::numbers::log2e)));
}

/// Nodes come in pairs, t and 1 − t. Half as many nodes as players are exact. Fewer reach rounding when the
/// `spread` Σ|a − b| is small, since the integrand's Chebyshev coefficients fall as exp(−k²/spread).
int node_pairs(int players, double spread) {
  return std::min((players + 3) / 4, 3 + static_cast<int>(1.5 * std::sqrt(spread)));
}

/// t and its weight for each pair of nodes. `rules` keeps every rule once Newton's method has found it.
const double* gauss_legendre(int pairs, double* rules) {
  double* rule = rules + (pairs * (pairs - 1));
  const int n = 2 * pairs;
  for (int i = 0; i < n && rule[i] == 0; i += 2) {
    // The root of Pₙ is near this angle's cosine, which is 1 − 2 sin²(angle/2) by Taylor's series.
    const double half = std::numbers::pi * (i + 1.5) / ((4 * n) + 2);
    double x = 1 - (2 * square(half * (1 - (square(half) / 6 * (1 - (square(half) / 20))))));
    for (int step = 0; step < 6; ++step) {
      double previous = 1;
      double p = x;
      for (int k = 2; k <= n; ++k)
        previous = std::exchange(p, ((((2 * k) - 1) * x * p) - ((k - 1) * previous)) / k);
      const double slope = n * (previous - (x * p)) / (1 - square(x));
      rule[i + 1] = 1 / ((1 - square(x)) * square(slope));
      x -= p / slope;
    }
    rule[i] = (1 - x) / 2;
  }
  return rule;
}

void integrate(const double* a, const double* b, int players, double coef, double* rules, double* effects) {
  Pair spread{};
  for (int j = 0; j < players; j += 2) spread += simd::magnitude(load(a + j) - load(b + j));
  const int pairs = node_pairs(players, simd::sum(spread));
  const double* rule = gauss_legendre(pairs, rules);
  for (int i = 0; i < 2 * pairs; i += 2) {
    const double t = rule[i];
    Pair at_a = simd::splat(1.0);
    Pair at_b = at_a;
    for (int j = 0; j < players; j += 2) {
      const Pair step = t * (load(a + j) - load(b + j));
      at_a *= load(a + j) - step;
      at_b *= load(b + j) + step;
    }
    at_a = simd::splat(coef * rule[i + 1] * at_a[0] * at_a[1]);
    at_b = simd::splat(coef * rule[i + 1] * at_b[0] * at_b[1]);
    for (int j = 0; j < players; j += 2) {
      const Pair gap = load(a + j) - load(b + j);
      const Pair near_a = load(a + j) - (t * gap);
      const Pair near_b = load(b + j) + (t * gap);
      simd::add_to(effects + j, gap * ((at_a * near_b) + (at_b * near_a)) / (near_a * near_b));
    }
  }
}

}  // namespace

void add_linear_effects(const RowsView& rows, const double* w, const int* player_of, double scale,
                        double* effects) {
  for (int row = 0; row < rows.count; ++row) {
    for (int entry = rows.indptr[row]; entry < rows.indptr[row + 1]; ++entry) {
      const int column = column_of(rows, row, entry);
      effects[player_of[column]] += scale * w[column] * rows.values[entry];
    }
  }
}

int rbf_scratch_size(int background_rows, int players) {
  const int pairs = node_pairs(players, players);
  return ((1 + background_rows) * players) + (pairs * (pairs + 1));
}

void add_rbf_effects(const RbfGame& game, int support_vector, double coef, double gamma) {
  const int players = game.players;
  double* a = game.scratch;
  double* b = a + players;
  double* rules = b + (game.background->count * players);
  for (int z = 0; z < game.background->count; ++z)
    write_factors(game, *game.background, z, support_vector, gamma, b + (z * players));
  for (int row = 0; row < game.rows->count; ++row) {
    write_factors(game, *game.rows, row, support_vector, gamma, a);
    for (int z = 0; z < game.background->count; ++z)
      integrate(a, b + (z * players), players, coef, rules, game.effects + (row * players));
  }
}

}  // namespace widemargin
