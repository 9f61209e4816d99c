// The module of the kernel machines, and of what teaches them.
#include <optional>

#include "bindings.h"

namespace widemargin::js {
namespace {

void bind_helper_link(const emscripten::class_<LazyTrainer>& trainer) {
  trainer
      .function(
          "setHelpers", +[](LazyTrainer& self, int helpers) { self->sharing()->set_helpers(helpers); })
      .function(
          "offerNumber", +[](LazyTrainer& self) { return self->sharing()->offer_number(); })
      .function(
          "offer", +[](LazyTrainer& self) { return write(self->sharing()->offer()); })
      .function(
          "accept",
          +[](LazyTrainer& self, int number, int piece, const val& results) {
            self->sharing()->accept(number, piece, read_doubles(results).data());
          })
      .function(
          "takeUp",
          +[](LazyTrainer& self, const val& offer) { self->sharing()->take_up(read_doubles(offer)); })
      .function(
          "compute", +[](LazyTrainer& self, int piece) { return write(self->sharing()->compute(piece)); });
}

val next_step(Tracer& self) {
  const std::optional<PairStep> step = self.next();
  return step ? write(*step) : val::undefined();
}

val check(const val& spec, const val& alpha, const val& wanted, double allowance) {
  return write(check_dual(read_training_spec(spec), read_doubles(alpha), read_doubles(wanted), allowance));
}

}  // namespace

EMSCRIPTEN_BINDINGS(kernel) {
  bind_model(bind_predictor([](const val& spec) { return Predictor::of(read_model(spec)); }));
  bind_helper_link(bind_trainer(
      [](const val& spec) { return std::make_unique<LazyTrainer>(spec, Trainer::of_kernel_machines); }));
  emscripten::class_<Tracer>("Tracer")
      .constructor(+[](const val& spec) { return std::make_unique<Tracer>(read_training_spec(spec)); })
      .function("next", &next_step);
  emscripten::function("checkDual", &check);
}

}  // namespace widemargin::js
