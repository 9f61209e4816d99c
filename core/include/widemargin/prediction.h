// Prediction from a trained or imported model.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "widemargin/types.h"

namespace widemargin {

/// How the machines of a classifier decide between its classes.
struct DecisionRule {
  /// 0 for regression and one-class.
  int class_count = 0;
  /// Whether there is a machine for each class against the rest, in place of one for each pair.
  bool one_vs_rest = false;
  /// A and B for each machine, in P(f's positive side) = 1 / (1 + exp(A f + B)). May be empty.
  std::vector<double> sigmoids;
  /// The largest weight × probability decides. Empty means all ones.
  std::vector<double> class_weights;
  /// Whether `sigmoids` are for each class's votes and tie-break, as scikit-learn calibrates pairs.
  bool sigmoids_by_class = false;
  /// Whether the classes are tags, each of which is decided by itself. It implies `one_vs_rest`.
  bool multilabel = false;
};

struct Model {
  Kernel kernel;
  Scaling scaling;
  std::vector<double> origin;
  /// In the caller's units. For a precomputed kernel it is empty, and `support` names columns of the input.
  Matrix support_vectors;
  bool needs_double = true;
  /// Whether each machine's coefficients sum to zero, rounding apart, as in every formulation but one-class.
  bool coef_sum_to_zero = false;
  /// `support` holds rows of `support_vectors`.
  std::vector<Expansion> machines;
  DecisionRule rule;
};

/// Packing this many weights takes a gigabyte. Pairs of many classes over a wide vocabulary can have far
/// more, and are then summed over their support vectors.
inline constexpr double most_weights = 1 << 26;

/// Under the linear kernel: sums the support vectors of each machine that has no weights.
void add_weights(Model& model);

/// A model packed for prediction. Results are row by row, and not finite after an overflow.
class Predictor {
 public:
  static std::unique_ptr<Predictor> of(Model model);
  /// For the linear kernel alone, so that a module of linear machines links no other.
  static std::unique_ptr<Predictor> of_hyperplanes(Model model);

  virtual ~Predictor() = default;

  /// f for each machine.
  std::vector<double> decision_values(Matrix X);
  /// For each class, its probability. The model must have sigmoids.
  std::vector<double> probabilities(Matrix X);
  /// For each class: its share of Σ weight × probability if there are sigmoids; or else its f against the
  /// rest, or its votes plus a tie-break below ⅓.
  std::vector<double> class_scores(Matrix X);
  /// The same, from rows of `decision_values`.
  [[nodiscard]] std::vector<double> scores_of(std::span<const double> values) const;
  /// The class with the first largest score.
  std::vector<double> classify(Matrix X);
  /// For the linear kernel.
  [[nodiscard]] virtual LinearForm linear_form(int /*machine*/) const { return {}; }
  /// ‖w‖² in feature space. Not for a precomputed kernel.
  [[nodiscard]] virtual double norm_squared(int machine) const = 0;

 protected:
  /// Gets f under every machine, row by row, for the next few rows.
  using Visitor = std::function<void(std::span<const double> values)>;

  explicit Predictor(const Model& model) : machine_count_(std::ssize(model.machines)), rule_(model.rule) {}

  virtual void evaluate(Matrix X, const Visitor& visit) = 0;
  /// How many rows have values that fit in the processor's cache.
  [[nodiscard]] int rows_per_visit() const { return 8 * (1 + ((1 << 11) / machine_count_)); }

  int machine_count_;

 private:
  template <class Finish>
  std::vector<double> map_rows(Matrix X, int width, Finish finish);

  DecisionRule rule_;
};

/// P(positive) = 1 / (1 + exp(slope f + offset)).
struct Sigmoid {
  double slope;
  double offset;
};

/// Platt's sigmoid for held-out `values` of f. `is_positive` holds 0 or 1 for each.
Sigmoid fit_sigmoid(std::span<const double> values, std::span<const double> is_positive,
                    std::span<const double> weights);

enum class CutGoal : std::uint8_t { recall, precision, f1 };

/// Rows are called positive from `value` up. A precision may have `reached` less than was asked.
struct CutOff {
  double value = 0;
  double reached = 0;
};

/// The highest cut with a recall of `level`, the lowest with such a precision, or that of the best F1. The
/// `values` are finite, and some are positive.
CutOff choose_cut_off(std::span<const double> values, std::span<const double> is_positive,
                      std::span<const double> weights, CutGoal goal, double level);

}  // namespace widemargin
