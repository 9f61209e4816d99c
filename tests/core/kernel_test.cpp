#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>

#include "certificate.h"
#include "kernel/panel.h"
#include "problems.h"
#include "support/vector_math.h"

using namespace widemargin;
using namespace widemargin::test;

TEMPLATE_TEST_CASE("exp2 and tanh are right to a few roundings", "", float, double) {
  long double worst = 0;
  for (int k = -5000; k <= 5000; ++k) {
    const auto x = static_cast<TestType>(k * 0.01013);
    const long double exact = x;
    worst = std::max(worst, std::abs((simd::exp2<TestType>(simd::splat(x))[0] / std::exp2(exact)) - 1));
    worst = std::max(worst, std::abs(simd::tanh<TestType>(simd::splat(x))[0] - std::tanh(exact)));
  }
  CHECK(worst < 8 * roundoff<TestType>);
}

TEST_CASE("a model of many columns with no support vector predicts its intercept") {
  const Model model{.support_vectors = {.columns = 100}, .machines = {{.intercept = 2}, {.intercept = 3}}};
  const Matrix X{.rows = 1, .columns = 100, .values = std::vector<double>(100, 1)};
  CHECK(Predictor::of(model)->decision_values(X) == std::vector<double>{2, 3});
}

TEMPLATE_TEST_CASE("a panel's values are symmetric, and within the stated rounding", "", float, double) {
  const Shape shape =
      GENERATE(Shape{.rows = 37, .columns = 2}, Shape{.rows = 37, .columns = 20, .density = 0.5},
               Shape{.rows = 37, .columns = 400, .density = 0.02},
               Shape{.rows = 37, .columns = 4000, .density = 0.003});
  TrainingSpec spec = clouds(Formulation::svc, GENERATE(from_range(kernels)), shape, 1);
  // Two common words, which share a bucket of the index with each other and with rare ones.
  const bool has_common_words = shape.columns == 4000;
  for (int row = 0; has_common_words && row < shape.rows; ++row)
    spec.X.values[(row * shape.columns) + (row % 3 == 0 ? 5 : 2053)] = 1 + (row / 7.0);
  const Frame frame(spec.kernel, {}, {}, shape.columns, false);
  Points points = frame.prepare(spec.X, shape.rows);
  frame.place(spec.X, 0, shape.rows, points);
  const std::vector<int> rows = sequence(shape.rows);
  const Space space(frame, points, rows);
  Panel<TestType> panel(space, rows);
  if (has_common_words) REQUIRE(panel.has_common_columns());
  std::vector<std::vector<TestType>> values(shape.rows, std::vector<TestType>(panel.width()));
  std::vector<TestType*> out(shape.rows);
  for (const int row : rows) out[row] = values[row].data();
  panel.evaluate(space.points(), rows, out.data());

  const bool precise = std::is_same_v<TestType, double>;
  for (const int a : rows) {
    for (const int b : rows) {
      const double rounding =
          roundoff<TestType> * std::sqrt(space.magnitude(a, precise) * space.magnitude(b, precise));
      REQUIRE(values[a][b] == values[b][a]);
      REQUIRE(std::abs(values[a][b] - kernel_value(spec, {.gamma = spec.kernel.gamma}, a, b)) <=
              8 * rounding);
    }
  }
}
