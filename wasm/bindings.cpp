#include "bindings.h"

namespace widemargin::js {
namespace {

template <std::vector<double> (Predictor::*method)(Matrix)>
val for_rows(Predictor& self, const val& X) {
  return write((self.*method)(read_matrix(X)));
}

val weights_of(const val& spec) {
  Model model = read_model(spec);
  add_weights(model);
  val list = val::array();
  for (unsigned m = 0; m < model.machines.size(); ++m) list.set(m, write(model.machines[m].weights));
  return list;
}

val sigmoid_of(const val& values, const val& is_positive, const val& weights) {
  const Sigmoid sigmoid = fit_sigmoid(read_doubles(values), read_doubles(is_positive), read_doubles(weights));
  return write(std::vector{sigmoid.slope, sigmoid.offset});
}

val cut_off_of(const val& values, const val& is_positive, const val& weights, const val& goal, double level) {
  const CutOff cut = choose_cut_off(read_doubles(values), read_doubles(is_positive), read_doubles(weights),
                                    read_cut_goal(goal), level);
  return write(std::vector{cut.value, cut.reached});
}

val machines_of(LazyTrainer& self, int outcome, int first) {
  return write_batch(std::span(self->result().outcomes[outcome].machines).subspan(first));
}

void append(LazyTrainer& self, const val& part, int total) { append_entries(self.rows(), part, total); }

}  // namespace

emscripten::class_<Predictor> bind_predictor(MakePredictor make) {
  return emscripten::class_<Predictor>("Predictor")
      .constructor(make)
      .function("decisionValues", &for_rows<&Predictor::decision_values>)
      .function("probabilities", &for_rows<&Predictor::probabilities>)
      .function("classScores", &for_rows<&Predictor::class_scores>)
      .function("classify", &for_rows<&Predictor::classify>);
}

void bind_model(const emscripten::class_<Predictor>& predictor) {
  predictor
      .function(
          "linearForm", +[](Predictor& self, int machine) { return write(self.linear_form(machine)); })
      .function(
          "scoresOf",
          +[](Predictor& self, const val& values) { return write(self.scores_of(read_doubles(values))); })
      .function("normSquared", &Predictor::norm_squared);
  emscripten::function("weightsOf", &weights_of);
}

emscripten::class_<LazyTrainer> bind_trainer(std::unique_ptr<LazyTrainer> (*make)(const val& spec)) {
  emscripten::function("fitSigmoid", &sigmoid_of);
  emscripten::function("chooseCutOff", &cut_off_of);
  return emscripten::class_<LazyTrainer>("Trainer")
      .constructor(make)
      .function("append", &append)
      .function(
          "run", +[](LazyTrainer& self, double work) { return self->run(work); })
      .function(
          "expire", +[](LazyTrainer& self) { self->expire(); })
      .function(
          "progress", +[](LazyTrainer& self) { return write(self->progress()); })
      .function(
          "result", +[](LazyTrainer& self) { return write(self->result()); })
      .function("machines", &machines_of);
}

}  // namespace widemargin::js
