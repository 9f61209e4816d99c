// The module of `widemargin/predict`: any model, and no trainer.
#include "bindings.h"

namespace widemargin::js {

EMSCRIPTEN_BINDINGS(predict) {
  bind_predictor([](const val& spec) { return Predictor::of(read_model(spec)); });
}

}  // namespace widemargin::js
