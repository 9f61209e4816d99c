#include <algorithm>
#include <utility>

#include "prediction/scores.h"
#include "widemargin/prediction.h"

namespace widemargin {

/// `width` results for each row, which `finish` writes from the row's f under every machine.
template <class Finish>
std::vector<double> Predictor::map_rows(Matrix X, int width, Finish finish) {
  std::vector<double> results(static_cast<std::size_t>(X.rows) * width);
  std::span<double> unwritten = results;
  evaluate(std::move(X), [&](std::span<const double> values) {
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
  evaluate(std::move(X), [&](std::span<const double> values) {
    unwritten = classify_rows(rule_, machine_count_, values, unwritten);
  });
  return classes;
}

}  // namespace widemargin
