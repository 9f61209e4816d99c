// Labels that come from rough values are those of the full ones, also a hair from the boundary.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "prediction/scores.h"
#include "problems.h"
#include "support/numbers.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

std::vector<double> labels_by_scores(Predictor& predictor, const Matrix& X) {
  const std::vector<double> scores = predictor.class_scores(X);
  const int classes = count(scores) / X.rows;
  std::vector<double> labels(X.rows);
  for (int row = 0; row < X.rows; ++row)
    labels[row] = first_largest(std::span(scores).subspan(row * classes, classes));
  return labels;
}

/// Moves each row towards the next for `halvings` steps of bisection, so that many end near a boundary.
Matrix near_boundaries(Predictor& predictor, Matrix X, int halvings) {
  Matrix far = X;
  std::ranges::rotate(far.values, far.values.begin() + X.columns);
  const std::vector<double> own = labels_by_scores(predictor, X);
  for (int step = 0; step < halvings; ++step) {
    Matrix middle = X;
    for (int cell = 0; cell < count(X.values); ++cell)
      middle.values[cell] = (X.values[cell] + far.values[cell]) / 2;
    const std::vector<double> labels = labels_by_scores(predictor, middle);
    for (int cell = 0; cell < count(X.values); ++cell)
      (labels[cell / X.columns] == own[cell / X.columns] ? X : far).values[cell] = middle.values[cell];
  }
  return X;
}

void check_screen(const Model& model, const Matrix& X) {
  Predictor predictor(model);
  CHECK(predictor.classify(X) == labels_by_scores(predictor, X));
  CHECK(predictor.screened_rows() > 0.8 * X.rows);
  for (const int halvings : {7, 12, 20}) {
    const Matrix near = near_boundaries(predictor, X, halvings);
    CHECK(predictor.classify(near) == labels_by_scores(predictor, near));
  }
}

}  // namespace

TEST_CASE("rounded rows settle most labels, and change none") {
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::poly);
  const int classes = GENERATE(2, 4);
  const int kind = GENERATE(0, 1, 2, 3);
  CAPTURE(kernel, classes, kind);
  const Shape shape{
      .rows = 122, .columns = 41, .classes = classes, .apart = 0.4, .density = kind == 1 ? 0.6 : 1};
  TrainingSpec spec = clouds(Formulation::svc, kernel, shape, 1);
  std::vector<double>& cells = spec.X.values;
  // Rounding to the nearest step would err alike in columns of few values, and in repeated rows.
  for (int cell = 0; cell < count(cells); ++cell) {
    if (kind == 2) cells[cell] = std::round(cells[cell] * 1.5) / 1.7;
    if (kind == 3) cells[cell] = cells[cell % (2 * classes * shape.columns)];
  }
  Model model = model_of(spec, train(spec));
  model.needs_double = false;
  check_screen(model, spec.X);
}

TEST_CASE("single precision settles most labels of a model that needs double") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 200, .columns = 2}, 2);
  spec.path.front().C = 300;
  Model model = model_of(spec, train(spec));
  model.needs_double = true;
  check_screen(model, spec.X);
}

TEST_CASE("rough values are not used where they could not be bounded, or would settle little") {
  const TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 80, .columns = 20}, 3);
  Model model = model_of(spec, train(spec));
  SECTION("the sigmoid kernel") { model.kernel.name = KernelName::sigmoid; }
  SECTION("probabilities") { model.rule.sigmoids = {-1, 0.5}; }
  SECTION("huge multipliers") {
    for (double& coef : model.machines[0].coef) coef *= 1e6;
  }
  Predictor predictor(model);
  CHECK(predictor.classify(spec.X) == labels_by_scores(predictor, spec.X));
  CHECK(predictor.screened_rows() == 0);
}

TEST_CASE("a row too large for rough values gets its label from the full ones") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::poly, {.rows = 80, .columns = 20}, 4);
  Predictor predictor(model_of(spec, train(spec)));
  for (int c = 0; c < 2 * spec.X.columns; ++c) spec.X.values[c] *= c < spec.X.columns ? 1e60 : 0;
  CHECK(predictor.classify(spec.X) == labels_by_scores(predictor, spec.X));
  CHECK(predictor.screened_rows() > 0);
}
