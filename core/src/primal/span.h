// The functions f = b + Σ βⱼ k(zⱼ, ·) with Σβ = 0, on a basis z₁ … zₘ, as features.
//
// The exact machines have Σβ = 0 too. It lets βₘ follow from the rest, so x = (β₁ … βₘ₋₁, b), and a row's
// features are φ = (k₁ − kₘ … kₘ₋₁ − kₘ, 1). They are computed a few rows at a time, and a bounded number are
// kept. Whatever their precision, sums are in double: coefficients can be large, and cancel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/panel.h"
#include "kernel/row_cache.h"
#include "kernel/space.h"
#include "primal/features.h"
#include "support/context.h"
#include "widemargin/training.h"

namespace widemargin::primal {

/// The squared distance from a span that a point needs to join it: `least`, or more if rounding hides that.
double least_pivot(const Space& space, int point, int anchor, double least);

class Span final : public Features {
 public:
  /// The examples are the space's members. Kernel values may take `cache_bytes`.
  Span(const Context& context, const Space& space, double cache_bytes)
      : context_(&context), space_(&space), cache_bytes_(cache_bytes) {}

  /// Keeps the candidates that stand clear of the span of those before.
  Task build(std::span<const int> candidates, double least);

  [[nodiscard]] Expansion expansion(std::span<const double> x) const;
  /// About how far kernel values in single precision can move an f.
  [[nodiscard]] double noise(std::span<const double> x) const;
  [[nodiscard]] bool is_precise() const { return double_.has_value(); }

  [[nodiscard]] double work(double examples) const override;
  [[nodiscard]] double hidden_gap(std::span<const double> x, const Losses& losses) const override;
  bool use_double() override;
  /// Goes back to the precision that the rows themselves need.
  void reset_precision();

 private:
  static constexpr int batch = 24;

  double load(std::span<const int> examples) override;
  void multiply(const double* x, double* products) const override;
  void add(int first, std::span<const double> coef, double* sum) const override;
  template <class T>
  void pack(std::optional<Panel<T>>& panel);
  template <class T>
  void compute(Panel<T>& panel, std::span<const int> examples, std::byte* const* rows) const;

  const Context* context_;
  const Space* space_;
  double cache_bytes_;
  std::vector<int> basis_;
  Gram own_gram_;

  std::optional<Panel<float>> single_;
  std::optional<Panel<double>> double_;
  int row_bytes_ = 0;
  /// The work of computing a row's values.
  double computing_work_ = 0;
  /// The rows that the cache is meant to hold, and how many more it may take.
  double capacity_ = 0;
  double room_ = 0;
  /// For each example, its features or nothing. Those with no room last until the next are loaded.
  std::vector<Buffer<std::byte>> kept_;
  Buffer<std::byte> scratch_;
  std::vector<std::byte*> loaded_;
};

struct BasisRequest {
  /// Runs of them are searched apart for a large basis, so like ones should stand together.
  std::vector<int> candidates;
  /// A fair sample of the rows.
  std::vector<int> probes;
  std::vector<Expansion> machines;
  bool precise = false;
  int size = 0;
  /// A vector must be this far from the span of the others, as a squared distance.
  double least_distance = 0;
};

/// Appends the chosen rows to `basis`, the most useful of each run first.
Task choose_basis(const Context& context, const Space& space, CacheRoom& room, BasisRequest request,
                  std::vector<int>& basis);

/// Under the linear kernel: keeps each machine's w, and writes it on as few of the `candidates` as span them
/// all.
Task rebase(const Context& context, const Space& space, std::span<const int> candidates,
            std::span<Machine> machines);

}  // namespace widemargin::primal
