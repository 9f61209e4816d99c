#include <algorithm>
#include <utility>

#include "prediction/decision_functions.h"
#include "prediction/scores.h"
#include "widemargin/prediction.h"

namespace widemargin {
namespace {

std::unique_ptr<DecisionFunctions> functions_of(Model model) {
  if (model.kernel.name != KernelName::linear) return DecisionFunctions::kernel_sums(std::move(model));
  // So a linear model predicts the same bits whether or not its support vectors were saved.
  const auto lacks_weights = [](const Expansion& machine) { return !machine.has_weights(); };
  const double weights = static_cast<double>(model.support_vectors.columns) * count(model.machines);
  if (weights > most_weights && std::ranges::all_of(model.machines, lacks_weights)) {
    // Only weights take the intercept of a centred frame.
    model.coef_sum_to_zero = false;
    return DecisionFunctions::kernel_sums(std::move(model));
  }
  return DecisionFunctions::hyperplanes(std::move(model));
}

}  // namespace

Predictor::Predictor(Model model) : Predictor(std::move(model), functions_of) {}

Predictor::Predictor(Model model, Packer pack)
    : machine_count_(count(model.machines)),
      rule_(std::move(model.rule)),
      functions_(pack(std::move(model))) {}

std::unique_ptr<Predictor> Predictor::of_hyperplanes(Model model) {
  return std::make_unique<Predictor>(std::move(model), DecisionFunctions::hyperplanes);
}

Predictor::~Predictor() = default;

/// `width` results for each row, which `finish` writes from the row's f under every machine.
template <class Finish>
std::vector<double> Predictor::map_rows(Matrix X, int width, Finish finish) {
  std::vector<double> results(static_cast<std::size_t>(X.rows) * width);
  std::span<double> unwritten = results;
  functions_->evaluate(std::move(X), [&](std::span<const double> values) {
    for (; !values.empty(); values = values.subspan(machine_count_), unwritten = unwritten.subspan(width))
      finish(values.first(machine_count_), unwritten.first(width));
  });
  return results;
}

std::vector<double> Predictor::decision_values(Matrix X) {
  return map_rows(std::move(X), machine_count_,
                  [](auto values, auto out) { std::ranges::copy(values, out.begin()); });
}

std::vector<double> Predictor::probabilities(Matrix X) {
  return map_rows(std::move(X), rule_.class_count,
                  [this](auto values, auto out) { estimate_probabilities(rule_, values, out); });
}

std::vector<double> Predictor::class_scores(Matrix X) {
  return map_rows(std::move(X), rule_.class_count,
                  [this](auto values, auto out) { score_classes(rule_, values, out); });
}

std::vector<double> Predictor::scores_of(std::span<const double> values) const {
  const int classes = rule_.class_count;
  std::vector<double> scores(values.size() / machine_count_ * classes);
  for (std::span out = scores; !out.empty();
       out = out.subspan(classes), values = values.subspan(machine_count_))
    score_classes(rule_, values.first(machine_count_), out.first(classes));
  return scores;
}

std::vector<double> Predictor::classify(Matrix X) {
  std::vector<double> classes(X.rows);
  double* unwritten = classes.data();
  functions_->evaluate(std::move(X), [&](std::span<const double> values) {
    unwritten = classify_rows(rule_, machine_count_, values, unwritten);
  });
  return classes;
}

LinearForm Predictor::linear_form(int machine) const { return functions_->linear_form(machine); }
double Predictor::norm_squared(int machine) const { return functions_->norm_squared(machine); }

}  // namespace widemargin
