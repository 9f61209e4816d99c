#include "conversions.h"

#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>

#include "vectors.h"

namespace widemargin::js {
namespace {

// Each list is in the order of its enum.
constexpr std::array kernel_names{"linear", "poly", "rbf", "sigmoid", "precomputed"};
constexpr std::array formulation_names{"SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"};
constexpr std::array gamma_rule_names{"", "scale", "auto"};
constexpr std::array scaling_names{"", "standard", "range"};
constexpr std::array held_out_names{"predictions", "classScores", "pairValues", "decisionValues"};
constexpr std::array cut_goal_names{"recall", "precision", "f1"};
constexpr std::array failure_names{"single-class", "infeasible-nu", "not-separable", "overflow",
                                   "unresolved"};

/// A name that is not in the list is a fault of the library's, and traps.
template <class Enum>
Enum read_enum(const val& name, std::span<const char* const> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (name.strictlyEquals(val(names[index]))) return static_cast<Enum>(index);
  }
  __builtin_trap();
}

/// For an enum whose first value means that no name was given.
template <class Enum>
Enum read_optional_enum(const val& name, std::span<const char* const> names) {
  return name.isString() ? read_enum<Enum>(name, names) : Enum{};
}

/// `val::operator[]` would be instantiated again for each length of key.
val get(const val& object, const char* key) { return object[key]; }
bool flag(const val& object, const char* key) { return get(object, key).isTrue(); }
double number(const val& object, const char* key) { return get(object, key).as<double>(); }
int integer(const val& object, const char* key) { return static_cast<int>(number(object, key)); }
int length(const val& array) { return array.isUndefined() ? 0 : integer(array, "length"); }

template <class T>
val view_of(const std::vector<T>& values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

template <class T>
void append_array(std::vector<T>& values, const val& array) {
  const std::size_t start = values.size();
  resize(values, start + length(array));
  if (values.size() > start) view_of(values).template call<void>("set", array, start);
}

template <class T>
std::vector<T> read_array(const val& array) {
  std::vector<T> values;
  append_array(values, array);
  return values;
}

std::vector<double> doubles(const val& object, const char* key) {
  return read_array<double>(get(object, key));
}
std::vector<int> integers(const val& object, const char* key) { return read_array<int>(get(object, key)); }

template <class T>
val write_array(const std::vector<T>& values) {
  return view_of(values).template call<val>("slice");
}

template <class T>
std::vector<T> read_list(const val& list, T (*read)(const val&)) {
  std::vector<T> items(length(list));
  for (unsigned k = 0; k < items.size(); ++k) items[k] = read(list[k]);
  return items;
}

template <class T>
val write_list(const std::vector<T>& items, val (*write)(const T&)) {
  val list = val::array();
  for (unsigned k = 0; k < items.size(); ++k) list.set(k, write(items[k]));
  return list;
}

template <class T>
void append(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

val record(std::initializer_list<std::pair<const char*, double>> numbers) {
  val object = val::object();
  for (const auto& [key, value] : numbers) object.set(key, value);
  return object;
}

void put(val& object, const char* key, const val& value) { object.set(key, value); }
void put(val& object, const char* key, const std::vector<double>& values) { put(object, key, write(values)); }

/// Keeps the array's precision, and leaves the other vector empty.
void read_floats(const val& array, std::vector<double>& values, std::vector<float>& singles) {
  if (!array.isUndefined() && integer(array, "BYTES_PER_ELEMENT") == sizeof(float)) {
    singles = read_array<float>(array);
  } else {
    values = read_array<double>(array);
  }
}

Kernel read_kernel(const val& kernel) {
  const double gamma = get(kernel, "gamma").isNumber() ? number(kernel, "gamma") : 1;
  return {read_enum<KernelName>(get(kernel, "name"), kernel_names), gamma, integer(kernel, "degree"),
          number(kernel, "coef0")};
}

Penalty read_penalty(const val& penalty) {
  return {number(penalty, "C"), number(penalty, "nu"), number(penalty, "epsilon")};
}

Expansion read_expansion(const val& expansion) {
  Expansion read{integers(expansion, "support"), doubles(expansion, "coef"), number(expansion, "intercept")};
  read_floats(get(expansion, "weights"), read.weights, read.single_weights);
  return read;
}

val write_failure(const Failure& failure) {
  val object = record({{"pair", failure.pair}, {"limit", failure.limit}, {"distance", failure.distance}});
  put(object, "code", val(failure_names[static_cast<int>(failure.code)]));
  put(object, "witness", failure.witness);
  return object;
}

val write_outcome(const Outcome& outcome) {
  val object = record({{"machineCount", outcome.machines.size()}});
  if (outcome.failure) put(object, "failure", write_failure(*outcome.failure));
  if (!outcome.held_out.empty()) put(object, "heldOut", outcome.held_out);
  return object;
}

}  // namespace

std::vector<double> read_doubles(const val& array) { return read_array<double>(array); }

CutGoal read_cut_goal(const val& name) { return read_enum<CutGoal>(name, cut_goal_names); }

Matrix read_matrix(const val& matrix) {
  Matrix read{integer(matrix, "rows"),
              integer(matrix, "columns"),
              {},
              integers(matrix, "indptr"),
              integers(matrix, "indices")};
  read_floats(get(matrix, "values"), read.values, read.singles);
  return read;
}

void append_entries(Matrix& matrix, const val& part, int total) {
  const auto extend = [total](auto& entries, const val& further) {
    if (entries.empty()) return;
    entries.reserve(total);
    append_array(entries, further);
  };
  extend(matrix.values, get(part, "values"));
  extend(matrix.singles, get(part, "values"));
  extend(matrix.indices, get(part, "indices"));
}

TrainingSpec read_training_spec(const val& spec) {
  const bool balanced = get(spec, "classWeight").isString();
  TrainingSpec read{
      .X = read_matrix(get(spec, "X")),
      .targets = doubles(spec, "targets"),
      .class_count = integer(spec, "classCount"),
      .sample_weight = doubles(spec, "sampleWeight"),
      .class_weight = balanced ? std::vector<double>() : doubles(spec, "classWeight"),
      .balanced = balanced,
      .fills_gaps = flag(spec, "fillsGaps"),
      .formulation = read_enum<Formulation>(get(spec, "formulation"), formulation_names),
      .kernel = read_kernel(get(spec, "kernel")),
      .gamma_rule = read_optional_enum<GammaRule>(get(get(spec, "kernel"), "gamma"), gamma_rule_names),
      .scaling = read_optional_enum<ScalingRule>(get(spec, "scaling"), scaling_names),
      .path = read_list(get(spec, "path"), read_penalty),
      .tol = number(spec, "tol"),
      .cache_bytes = number(spec, "cacheBytes"),
      .max_iterations = number(spec, "maxIterations"),
      .max_support_vectors = number(spec, "maxSupportVectors"),
      .warm_start = read_list(get(spec, "warmStart"), read_expansion)};
  if (const val linear = get(spec, "linear"); !linear.isUndefined())
    read.linear = {.squared_loss = flag(linear, "squaredLoss"),
                   .l1 = flag(linear, "l1"),
                   .tags = read_list(get(linear, "tags"), read_array<int>),
                   .max_weights = number(linear, "maxWeights"),
                   .unit_rows = flag(linear, "unitRows")};
  if (const val pairs = get(spec, "pairs"); !pairs.isUndefined()) read.pairs = read_array<int>(pairs);
  if (const val held_out = get(spec, "heldOut"); !held_out.isUndefined()) {
    read.held_out = integers(held_out, "rows");
    read.held_out_values = read_enum<HeldOutValues>(get(held_out, "want"), held_out_names);
  }
  return read;
}

Model read_model(const val& spec) {
  Model model{.kernel = read_kernel(get(spec, "kernel")),
              .origin = doubles(spec, "origin"),
              .support_vectors = read_matrix(get(spec, "supportVectors")),
              .needs_double = flag(spec, "needsDouble"),
              .coef_sum_to_zero = flag(spec, "coefSumToZero"),
              .machines = read_list(get(spec, "machines"), read_expansion),
              .rule = {.class_count = integer(spec, "classCount"),
                       .one_vs_rest = flag(spec, "oneVsRest"),
                       .sigmoids = doubles(spec, "sigmoids"),
                       .class_weights = doubles(spec, "classWeights"),
                       .sigmoids_by_class = flag(spec, "sigmoidsByClass"),
                       .multilabel = flag(spec, "multilabel")}};
  if (const val scaling = get(spec, "scaling"); !scaling.isUndefined()) {
    model.scaling = {doubles(scaling, "center"), doubles(scaling, "factor")};
  }
  return model;
}

val write(const std::vector<double>& values) { return write_array(values); }

val write_batch(std::span<const Machine> machines) {
  // About a millisecond's worth, here and when JavaScript unpacks it.
  constexpr std::size_t batch_numbers = 1 << 15;
  std::vector<double> records;
  std::vector<int> support;
  std::vector<double> coef;
  std::vector<double> weights;
  std::vector<float> single_weights;
  const bool single = !machines.front().single_weights.empty();
  for (const Machine& machine : machines) {
    if (machine.single_weights.empty() == single) break;
    const bool is_summed = !machine.summed_weights.empty();
    const std::vector<double>& w = is_summed ? machine.summed_weights : machine.weights;
    append(records,
           {static_cast<double>(machine.support.size()),
            static_cast<double>(w.size() + machine.single_weights.size()), is_summed ? 1.0 : 0.0,
            machine.intercept, machine.norm_squared, machine.norm_is_resolved ? 1.0 : 0.0, machine.penalty.C,
            machine.penalty.epsilon, machine.needs_double ? 1.0 : 0.0, static_cast<double>(machine.status),
            machine.iterations, machine.violation, machine.dual_objective, machine.primal_objective});
    append(support, machine.support);
    append(coef, machine.coef);
    append(weights, w);
    append(single_weights, machine.single_weights);
    if (records.size() + coef.size() + weights.size() + single_weights.size() >= batch_numbers) break;
  }
  val object = val::object();
  put(object, "records", records);
  put(object, "support", write_array(support));
  put(object, "coef", coef);
  put(object, "weights", single ? write_array(single_weights) : write(weights));
  return object;
}

val write(const LinearForm& form) {
  val object = record({{"intercept", form.intercept}});
  put(object, "coef", form.coef);
  return object;
}

val write(const Progress& progress) {
  return record({{"fraction", progress.fraction},
                 {"iterations", progress.iterations},
                 {"violation", progress.violation}});
}

val write(const TrainingResult& result) {
  val object = record({{"gamma", result.gamma}, {"largestNu", result.largest_nu}});
  put(object, "outcomes", write_list(result.outcomes, write_outcome));
  put(object, "classWeight", result.class_weight);
  if (!result.fill.empty()) put(object, "fill", result.fill);
  if (!result.origin.empty()) put(object, "origin", result.origin);
  if (!result.scaling.factor.empty()) {
    val scaling = val::object();
    put(scaling, "center", result.scaling.center);
    put(scaling, "factor", result.scaling.factor);
    put(object, "scaling", scaling);
  }
  return object;
}

val write(const PairStep& step) {
  val object = record({{"i", step.i},
                       {"j", step.j},
                       {"intercept", step.intercept},
                       {"dualObjective", step.dual_objective},
                       {"violation", step.violation}});
  put(object, "alpha", step.alpha);
  return object;
}

val write(const DualCheck& check) {
  val object = record({{"balance", check.balance},
                       {"intercept", check.form.intercept},
                       {"dualObjective", check.dual_objective},
                       {"primalObjective", check.primal_objective}});
  put(object, "feasible", val(check.feasible));
  put(object, "optimal", val(check.optimal));
  put(object, "violations", check.violations);
  put(object, "interceptRange", check.intercept_range);
  put(object, "optimumNear", check.optimum_near);
  if (!check.form.coef.empty()) put(object, "coef", check.form.coef);
  return object;
}

}  // namespace widemargin::js
