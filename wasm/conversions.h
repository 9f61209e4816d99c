// Between the plain objects of `src/engine/native.ts` and the core's types. Every array is copied.
#pragma once

#include <emscripten/val.h>

#include <span>
#include <vector>

#include "widemargin/prediction.h"
#include "widemargin/teaching.h"
#include "widemargin/training.h"

namespace widemargin::js {

using emscripten::val;

/// `undefined` gives an empty vector.
std::vector<double> read_doubles(const val& array);
CutGoal read_cut_goal(const val& name);
Matrix read_matrix(const val& matrix);
/// Adds the values and indices of `part` to those that `matrix` has. It will have `total` in the end.
void append_entries(Matrix& matrix, const val& part, int total);
TrainingSpec read_training_spec(const val& spec);
Model read_model(const val& spec);

val write(const std::vector<double>& values);
/// The first few of `machines`, as `src/engine/batches.ts` reads them.
val write_batch(std::span<const Machine> machines);
val write(const LinearForm& form);
val write(const Progress& progress);
val write(const TrainingResult& result);
val write(const PairStep& step);
val write(const DualCheck& check);

}  // namespace widemargin::js
