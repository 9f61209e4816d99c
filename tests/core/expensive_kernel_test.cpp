// The quick ways to an expensive kernel's values: integers, batches, symmetry and helpers. Each gives the
// values of the plain way.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>

#include "certificate.h"
#include "kernel/evaluator.h"
#include "kernel/row_cache.h"
#include "kernel/shared_pass.h"
#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

Space space_of(const TrainingSpec& spec) {
  const Frame frame(spec.kernel, {}, {}, spec.X.columns, false);
  Points points = frame.prepare(spec.X, spec.X.rows);
  frame.place(spec.X, 0, spec.X.rows, points);
  Space space(frame, points, sequence(spec.X.rows));
  space.look_for_lattice(sequence(spec.X.rows), spec.tuning.lattice);
  return space;
}

template <class T>
std::vector<std::vector<T>> kernel_matrix(const Space& space) {
  const std::vector<int> rows = sequence(space.points().matrix.rows);
  Panel<T> panel(space, rows, Queries::members);
  std::vector<std::vector<T>> values(rows.size(), std::vector<T>(panel.width()));
  std::vector<T*> out(rows.size());
  for (const int row : rows) out[row] = values[row].data();
  panel.evaluate(space.points(), rows, out.data());
  return values;
}

/// Rows of 41 columns, each cell of which is `cell` of a whole number from −255 to 255.
TrainingSpec pixels(KernelName kernel, double density, auto cell) {
  TrainingSpec spec = clouds(Formulation::svc, kernel, {.rows = 30, .columns = 41}, 1);
  Random random(2);
  for (double& value : spec.X.values) value = random.chance(density) ? cell(random.below(511) - 255) : 0;
  spec.kernel.gamma = 0.05 / square(cell(255));
  return spec;
}

}  // namespace

TEST_CASE("values on a lattice are symmetric, and within the stated rounding") {
  const KernelName kernel = GENERATE(KernelName::rbf, KernelName::poly, KernelName::sigmoid);
  const double density = GENERATE(0.6, 1.0);
  const auto [spec, step] = GENERATE_COPY(table<TrainingSpec, double>({
      {pixels(kernel, density, [](int k) { return k; }), 1},
      {pixels(kernel, density, [](int k) { return static_cast<float>(k / 255.0); }), 1 / 255.0},
      {pixels(kernel, density, [](int k) { return std::round(k / 0.255) / 1000; }), 0.001},
  }));
  const Space space = space_of(spec);
  REQUIRE(std::abs(space.step() - step) < 1e-7 * step);
  const auto values = kernel_matrix<float>(space);
  for (int a = 0; a < spec.X.rows; ++a) {
    for (int b = 0; b < spec.X.rows; ++b) {
      REQUIRE(values[a][b] == values[b][a]);
      REQUIRE(std::abs(values[a][b] - kernel_value(spec, {.gamma = spec.kernel.gamma}, a, b)) <=
              8 * roundoff<float> * std::sqrt(space.magnitude(a, false) * space.magnitude(b, false)));
    }
  }
}

TEMPLATE_TEST_CASE("sparse rows give the same values whatever else a panel holds", "", float, double) {
  TrainingSpec spec =
      clouds(Formulation::svc, KernelName::rbf, {.rows = 70, .columns = 900, .density = 0.01}, 10);
  for (int row = 0; row < spec.X.rows; ++row)
    spec.X.values[(row * spec.X.columns) + (row % 3 * 256)] = 1 + (row % 5);
  const Space space = space_of(spec);
  REQUIRE(space.is_wide());
  const auto values = kernel_matrix<TestType>(space);
  for (int a = 0; a < spec.X.rows; ++a) {
    Panel<TestType> alone(space, std::array{a});
    std::vector<TestType> value(alone.width());
    for (int b = 0; b < spec.X.rows; ++b) {
      alone.evaluate(space.points(), std::array{b}, std::array{value.data()}.data());
      REQUIRE(values[b][a] == value[0]);
    }
  }
}

TEST_CASE("one cell off the lattice, or too large for it, rules integers out") {
  TrainingSpec spec = pixels(KernelName::rbf, 1, [](int k) { return k; });
  // In the last row, which is not sampled.
  const auto last = spec.X.values.end() - 3;
  SECTION("between two steps") { *last = 7.01; }
  SECTION("beyond 16 bits") { *last = 33000; }
  SECTION("with a norm beyond 32 bits") { std::fill_n(last, 3, 30000); }
  spec.kernel.gamma = 1e-9;
  CHECK(space_of(spec).step() == 0);
}

TEMPLATE_TEST_CASE("an expensive kernel's cache gives the plain values, whatever its room", "", float,
                   double) {
  constexpr int size = 300;
  const Space space = space_of(clouds(Formulation::svc, KernelName::rbf, {.rows = size, .columns = 160}, 3));
  REQUIRE(space.cost() > Tuning::Batches().expensive_work);
  const auto values = kernel_matrix<TestType>(space);
  CacheRoom room{GENERATE(0.0, 1.5e5, 1e9)};
  Budget budget;
  Block first(sequence(170));
  Block second(sequence(size - 170, 170));
  const auto cache =
      RowCache::create(space, std::array{&first, &second}, std::is_same_v<TestType, double>, room, budget);

  // Few rows, then most of them, then the rest.
  for (const int stride : {37, 2, 1}) {
    Expansion moved;
    for (int point = 0; point < size; point += stride) moved.support.push_back(point);
    moved.coef.resize(moved.support.size());
    moved.coef.back() = 1;
    std::vector<double> sums(size + RowCache::spare);
    cache->add(moved, sums.data()).run(budget);
    for (int point = 0; point < size; ++point) REQUIRE(sums[point] == values[moved.support.back()][point]);

    for (const std::vector<int>& selected : {sequence(60, 140), sequence(stride == 1 ? size : 1)}) {
      cache->select(selected);
      std::vector<TestType> row(selected.size());
      for (const int point : selected) {
        cache->gather(point, row.data());
        for (int k = 0; k < count(row); ++k) REQUIRE(row[k] == values[point][selected[k]]);
      }
    }
  }
}

TEST_CASE("a fit on a lattice is optimal") {
  TrainingSpec spec =
      clouds(GENERATE(from_range(formulations)), KernelName::rbf, {.rows = 150, .columns = 15}, 5);
  for (double& value : spec.X.values) value = std::round(8 * value) / 8;
  const TrainingResult result = train(spec);
  CHECK(result.paths[Path::lattice] == 1);
  CHECK(faults(spec, result) == no_faults);
  spec.X.values.back() += 0.001;
  CHECK(train(spec).paths[Path::lattice] == 0);
}

TEST_CASE("batches, prefetching and eviction change no bit of a fit") {
  TrainingSpec spec = clouds(Formulation::svc, KernelName::rbf, {.rows = 480, .columns = 6, .classes = 4}, 6);
  spec.tuning.working_set.whole_first_size = 0;
  spec.tuning.working_set.least_fresh = 64;
  const TrainingResult plain = train(spec);
  CHECK(plain.paths[Path::row_batch] == 0);

  spec.tuning.batches = {.expensive_work = 0, .largest = 24, .loading_values = 0};
  spec.cache_bytes = 1.5e5;
  const TrainingResult batched = train(spec, 1000);
  for (const Path path : {Path::row_batch, Path::evicted_rows, Path::replaced_row}) {
    CAPTURE(path);
    CHECK(batched.paths[path] > 0);
  }
  for (int pair = 0; pair < pair_count(4); ++pair)
    CHECK(batched.outcomes[0].machines[pair].coef == plain.outcomes[0].machines[pair].coef);
}

TEST_CASE("where single precision falls just short, only the rows that are not settled are refined") {
  TrainingSpec spec = clouds(GENERATE(from_range(formulations)), KernelName::rbf, {.rows = 300}, 7);
  spec.tuning = tiny_tuning();
  CAPTURE(spec.formulation);
  int refined = 0;
  for (const double tol : {1e-5, 2e-6, 4e-7, 1e-7}) {
    spec.tol = tol;
    const TrainingResult result = train(spec);
    CHECK(faults(spec, result) == no_faults);
    refined += result.paths[Path::refined_rows];
  }
  CHECK(refined > 0);
}

TEST_CASE("a helper takes pieces of a pass, and changes no bit") {
  const Space space = space_of(clouds(Formulation::svc, KernelName::rbf, {.rows = 900, .columns = 400}, 4));
  const Expansion expansion{sequence(200), std::vector<double>(200, 0.3)};
  const std::vector<int> rows = sequence(900);
  std::vector<double> alone(rows.size());
  Budget unlimited;
  add_expansion(space, expansion, false, rows, alone.data(), unlimited).run(unlimited);

  PassSharing sharing;
  PassSharing helper;
  Budget budget;
  helper.work_in(space);
  sharing.set_helpers(1);
  budget.share_with(sharing);
  std::vector<double> shared(rows.size());
  Task task = add_expansion(space, expansion, false, rows, shared.data(), budget);
  int accepted = 0;
  for (int piece = 7; budget.grant(infinity), !task.run(budget); --piece) {
    helper.take_up(sharing.offer());
    const std::vector<double> words = helper.compute(piece);
    const void* results = words.data();
    CHECK_FALSE(sharing.accept(sharing.offer_number() + 1, piece, results));
    accepted += static_cast<int>(sharing.accept(sharing.offer_number(), piece, results));
    CHECK_FALSE(sharing.accept(sharing.offer_number(), piece, results));
  }
  CHECK(accepted == 4);
  CHECK(sharing.offer_number() == 0);
  CHECK(shared == alone);
}
