// The module of LinearSVC and LinearSVR. It computes no kernel.
#include "bindings.h"

namespace widemargin::js {

EMSCRIPTEN_BINDINGS(linear) {
  bind_model(bind_predictor([](const val& spec) { return Predictor::of_hyperplanes(read_model(spec)); }));
  bind_trainer(
      [](const val& spec) { return std::make_unique<LazyTrainer>(spec, Trainer::of_linear_machines); });
}

}  // namespace widemargin::js
