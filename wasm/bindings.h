// The parts from which each `*_module.cpp` puts its module together. `src/engine/native.ts` states their
// types.
#pragma once

#include <emscripten/bind.h>

#include <memory>
#include <utility>

#include "conversions.h"

namespace widemargin::js {

using MakePredictor = std::unique_ptr<Predictor> (*)(const val& spec);
using MakeTrainer = std::unique_ptr<Trainer> (*)(TrainingSpec spec);

/// A `Trainer` that starts at its first use, so that a large X can arrive in parts.
class LazyTrainer {
 public:
  LazyTrainer(const val& spec, MakeTrainer make) : spec_(read_training_spec(spec)), make_(make) {}

  Matrix& rows() { return spec_.X; }
  Trainer* operator->() {
    if (!trainer_) trainer_ = make_(std::move(spec_));
    return trainer_.get();
  }

 private:
  TrainingSpec spec_;
  MakeTrainer make_;
  std::unique_ptr<Trainer> trainer_;
};

/// What it takes to predict.
emscripten::class_<Predictor> bind_predictor(MakePredictor make);
/// What else a model of the full library says of itself.
void bind_model(const emscripten::class_<Predictor>& predictor);
/// What it takes to fit and to calibrate.
emscripten::class_<LazyTrainer> bind_trainer(std::unique_ptr<LazyTrainer> (*make)(const val& spec));

}  // namespace widemargin::js
