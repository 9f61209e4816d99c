// Training: a specification in, a result out, in slices of work.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "widemargin/helper_link.h"
#include "widemargin/paths.h"
#include "widemargin/tuning.h"
#include "widemargin/types.h"

namespace widemargin {

enum class Formulation : std::uint8_t { svc, nu_svc, svr, nu_svr, one_class };
enum class GammaRule : std::uint8_t { given, scale, one_over_columns };
enum class ScalingRule : std::uint8_t { none, standard, range };

/// For each held-out row: its prediction, its score for each class, f under each pair of its own class, or f
/// under every machine. The last two are for calibration, and there a one-class f is in units of ρ.
enum class HeldOutValues : std::uint8_t { predictions, class_scores, pair_values, decision_values };

/// Each formulation reads the members that it has. An infinite C is the hard margin.
struct Penalty {
  double C = 1;
  double nu = 0.5;
  double epsilon = 0.1;
};

/// Linear machines pose `svc` or `svr` as LinearSVC or LinearSVR do. Several classes are fitted one against
/// the rest, machines are weights, and `tol` bounds a relative duality gap.
struct LinearOptions {
  bool squared_loss = true;
  bool l1 = false;
  /// Gives each tag a machine, with the classes that have it on its positive side. A class is then a set of
  /// tags, and `class_weight` is by tag.
  std::vector<std::vector<int>> tags;
  /// The most weights that are not zero, over all machines, which must then be fitted together.
  double max_weights = std::numeric_limits<double>::infinity();
  /// Whether rows have length 1 over the columns that keep a weight, as those of text do.
  bool unit_rows = false;
};

struct TrainingSpec {
  /// For a precomputed kernel, the dense kernel matrix.
  Matrix X;
  /// A class number or a regression target for each row. Empty for one-class.
  std::vector<double> targets;
  /// 0 for regression and one-class.
  int class_count = 0;
  /// Empty means all ones. A row of weight 0 is left out.
  std::vector<double> sample_weight;
  std::vector<double> class_weight;
  bool balanced = false;
  /// Whether X may hold NaN, which then stands for the mean of its column. Never in `singles`.
  bool fills_gaps = false;

  Formulation formulation = Formulation::svc;
  LinearOptions linear;
  Kernel kernel;
  GammaRule gamma_rule = GammaRule::given;
  ScalingRule scaling = ScalingRule::none;
  /// One outcome each. They share kernel values, and each starts from the one before.
  std::vector<Penalty> path{Penalty{}};

  /// A fit ends when max g over falling multipliers − min g over rising ones ≤ tol, in units of f.
  double tol = 1e-3;
  double cache_bytes = 500e6;
  /// For each pair.
  double max_iterations = std::numeric_limits<double>::infinity();
  /// Over all pairs, and at least 2. For C-SVC and ε-SVR with a finite C.
  double max_support_vectors = std::numeric_limits<double>::infinity();
  /// By pair number. It need not be feasible.
  std::vector<Expansion> warm_start;
  /// The pairs to fit, ascending; all by default. No pair's result depends on the others.
  std::optional<std::vector<int>> pairs;
  /// Rows to leave out of everything that is learnt, and then to evaluate.
  std::vector<int> held_out;
  HeldOutValues held_out_values = HeldOutValues::predictions;
  Tuning tuning;

  [[nodiscard]] int class_of(int row) const { return class_count == 0 ? 0 : static_cast<int>(targets[row]); }
  /// Calibration does without whatever cannot be fitted.
  [[nodiscard]] bool is_calibrating() const {
    return !held_out.empty() && held_out_values >= HeldOutValues::pair_values;
  }
};

/// `approximate` is for a machine under a budget: its violation is the duality gap in the span of its support
/// vectors, as a share of the objective.
///
/// After a limit the summary is an estimate, and a large problem may give the machine of a sample.
enum class Status : std::uint8_t { optimal, approximate, iteration_limit, time_limit };

/// One solved problem. `support` holds rows of X, ascending.
struct Machine : Expansion {
  /// Whether prediction needs double precision to stay within `tol`.
  bool needs_double = true;
  /// ‖w‖² in feature space. If the fit's own sums could not resolve it, `Predictor::norm_squared` must.
  double norm_squared = 0;
  bool norm_is_resolved = true;
  /// In place of `weights`, if the fit had it at hand: the w that a `Predictor` would sum, to the bit.
  std::vector<double> summed_weights;
  /// As given, except that ν-SVC finds its C and ν-SVR its epsilon. The objectives use these.
  Penalty penalty;
  Status status = Status::optimal;
  double iterations = 0;
  double violation = 0;
  double dual_objective = 0;
  double primal_objective = 0;
};

enum class FailureCode : std::uint8_t { single_class, infeasible_nu, not_separable, overflow, unresolved };

struct Failure {
  FailureCode code = FailureCode::unresolved;
  int pair = 0;
  /// The largest ν that every pair allows or, with no margin, one that gives every pair a margin. 0 if there
  /// is none.
  double limit = 0;
  /// A weight for each row of X, summing to 1 in each class, whose two means lie `distance` apart.
  std::vector<double> witness;
  double distance = 0;
};

struct Outcome {
  std::optional<Failure> failure;
  /// One for each pair asked for. Empty after a failure, and when rows are held out.
  std::vector<Machine> machines;
  std::vector<double> held_out;
};

struct TrainingResult {
  /// Those means, under `fills_gaps`.
  std::vector<double> fill;
  /// The largest ν that the weights of every pair of classes allow.
  double largest_nu = 1;
  double gamma = 0;
  Scaling scaling;
  /// The point that rows are measured from, in the caller's units. Empty means zeros.
  std::vector<double> origin;
  /// The factor on each class's weights, as given or as balanced. For a tag, its ratio to that on the rest.
  std::vector<double> class_weight;
  std::vector<Outcome> outcomes;
  PathCounts paths;
};

struct Progress {
  double fraction = 0;
  double iterations = 0;
  double violation = 0;
};

/// A resumable fit. Neither the slicing nor the cache size changes a bit of its result.
class Trainer {
 public:
  // Each has a factory of its own, so that a module links only the solvers that it serves.
  static std::unique_ptr<Trainer> of_kernel_machines(TrainingSpec spec);
  static std::unique_ptr<Trainer> of_linear_machines(TrainingSpec spec);

  virtual ~Trainer() = default;

  /// Does about `work` units, each very roughly a nanosecond, and says whether training has ended.
  virtual bool run(double work) = 0;
  /// Asks for the best answer so far. `run` then ends soon.
  virtual void expire() = 0;
  [[nodiscard]] virtual Progress progress() const = 0;
  [[nodiscard]] virtual const TrainingResult& result() const = 0;
  /// For sharing the work with other threads, which changes no bit either. Null for linear machines.
  virtual HelperLink* sharing() { return nullptr; }
};

}  // namespace widemargin
