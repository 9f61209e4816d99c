// Registers with Embind all that the full module has beyond `predictor_bindings.cpp`.
// `src/engine/native.ts` describes the result.
#include <optional>

#include "conversions.h"
#include "objects.h"

namespace widemargin::js {

using emscripten::function;

namespace {

/// A `Trainer` that starts at its first use, so that a large X can arrive in parts.
class Fit {
 public:
  explicit Fit(const val& spec) : spec_(read_training_spec(spec)), linear_(!spec["linear"].isUndefined()) {}

  Matrix& rows() { return spec_.X; }
  Trainer& trainer() {
    if (!trainer_)
      trainer_ = (linear_ ? Trainer::of_linear_machines : Trainer::of_kernel_machines)(std::move(spec_));
    return *trainer_;
  }

 private:
  TrainingSpec spec_;
  bool linear_;
  std::unique_ptr<Trainer> trainer_;
};

Trainer& trainer_at(Address self) { return at<Fit>(self).trainer(); }

}  // namespace

EMSCRIPTEN_BINDINGS(widemargin) {
  function("Trainer.new", +[](const val& spec) { return make<Fit>(spec); });
  function("Trainer.delete", &destroy<Fit>);
  function(
      "Trainer.append",
      +[](Address self, const val& part, int total) { append_entries(at<Fit>(self).rows(), part, total); });
  function("Trainer.run", +[](Address self, double work) { return trainer_at(self).run(work); });
  function("Trainer.expire", +[](Address self) { trainer_at(self).expire(); });
  function("Trainer.progress", +[](Address self) { return write(trainer_at(self).progress()); });
  function("Trainer.result", +[](Address self) { return write(trainer_at(self).result()); });
  function(
      "Trainer.machines", +[](Address self, int outcome, int first) {
        return write_batch(std::span(trainer_at(self).result().outcomes[outcome].machines).subspan(first));
      });
  function(
      "Trainer.setHelpers",
      +[](Address self, int helpers) { trainer_at(self).sharing()->set_helpers(helpers); });
  function("Trainer.offerNumber", +[](Address self) { return trainer_at(self).sharing()->offer_number(); });
  function("Trainer.offer", +[](Address self) { return write(trainer_at(self).sharing()->offer()); });
  function(
      "Trainer.accept", +[](Address self, int number, int piece, const val& results) {
        trainer_at(self).sharing()->accept(number, piece, read_doubles(results).data());
      });
  function(
      "Trainer.takeUp",
      +[](Address self, const val& offer) { trainer_at(self).sharing()->take_up(read_doubles(offer)); });
  function(
      "Trainer.compute",
      +[](Address self, int piece) { return write(trainer_at(self).sharing()->compute(piece)); });

  function(
      "Predictor.linearForm",
      +[](Address self, int machine) { return write(at<Predictor>(self).linear_form(machine)); });
  function(
      "Predictor.normSquared",
      +[](Address self, int machine) { return at<Predictor>(self).norm_squared(machine); });
  function(
      "weightsOf", +[](const val& spec) {
        Model model = read_model(spec);
        add_weights(model);
        val list = val::array();
        for (unsigned m = 0; m < model.machines.size(); ++m) list.set(m, write(model.machines[m].weights));
        return list;
      });

  function("Tracer.new", +[](const val& spec) { return make<Tracer>(read_training_spec(spec)); });
  function("Tracer.delete", &destroy<Tracer>);
  function(
      "Tracer.next", +[](Address self) {
        const std::optional<PairStep> step = at<Tracer>(self).next();
        return step ? write(*step) : val::undefined();
      });

  function(
      "checkDual", +[](const val& spec, const val& alpha) {
        return write(check_dual(read_training_spec(spec), read_doubles(alpha)));
      });
  function(
      "fitSigmoid", +[](const val& values, const val& is_positive, const val& weights) {
        const Sigmoid sigmoid =
            fit_sigmoid(read_doubles(values), read_doubles(is_positive), read_doubles(weights));
        return write(std::vector{sigmoid.slope, sigmoid.offset});
      });
}

}  // namespace widemargin::js
