#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "certificate.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

TEST_CASE("linear: the linear kernel on wide rows is solved by coordinate descent") {
  const Formulation formulation = GENERATE(Formulation::svc, Formulation::svr);
  const double density = GENERATE(1.0, 0.1);
  const bool cut_short = GENERATE(false, true);
  CAPTURE(formulation, density, cut_short);
  TrainingSpec spec =
      clouds(formulation, KernelName::linear, {.rows = 300, .columns = 120, .density = density}, 1);
  spec.path.front().C = 0.01 / density;
  spec.tuning.cache.linear_rows = 200;
  if (cut_short) spec.tuning.coordinates.unfactored_newton_sweeps = 1;
  const TrainingResult result = train(spec);
  REQUIRE_FALSE(result.outcomes.front().failure);
  CHECK(faults(spec, result) == no_faults);
  CHECK(result.paths[Path::coordinate_start] > 0);
  CHECK((result.paths[Path::smo_round] + result.paths[Path::active_set_round] > 0) == cut_short);
}
