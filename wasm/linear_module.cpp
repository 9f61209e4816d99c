// The module of LinearSVC and LinearSVR. It computes no kernel.
#include "bindings.h"
#include "training/fit.h"
#include "training/statistics.h"

namespace widemargin::js {
namespace {

/// Learns only the scaling and the default gamma, in which a default grid is laid out.
class UnitsFit final : public Fit {
 public:
  using Fit::Fit;
  ~UnitsFit() override { abandon(); }
  [[nodiscard]] Progress progress() const override { return {}; }

 private:
  Task train() override {
    std::vector<double>& weights = spec_.sample_weight;
    weights.resize(spec_.X.rows, 1);
    std::vector<int> rows;
    for (int row = 0; row < spec_.X.rows; ++row) {
      if (weights[row] > 0) rows.push_back(row);
    }
    ColumnStatistics statistics;
    co_await statistics.measure(spec_.X, rows, weights, budget_);
    result_.scaling = statistics.scaling(spec_.scaling);
    result_.gamma = statistics.gamma(result_.scaling);
    result_.outcomes.resize(1);
  }
};

std::unique_ptr<Trainer> trainer_for(TrainingSpec spec) {
  if (spec.pairs && spec.pairs->empty()) return std::make_unique<UnitsFit>(std::move(spec));
  return Trainer::of_linear_machines(std::move(spec));
}

}  // namespace

EMSCRIPTEN_BINDINGS(linear) {
  bind_model(bind_predictor([](const val& spec) { return Predictor::of_hyperplanes(read_model(spec)); }));
  bind_trainer([](const val& spec) { return std::make_unique<LazyTrainer>(spec, trainer_for); });
}

}  // namespace widemargin::js
