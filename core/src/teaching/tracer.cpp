#include <array>
#include <cmath>
#include <utility>

#include "dual/smo.h"
#include "support/dense.h"
#include "training/formulation.h"
#include "widemargin/teaching.h"

namespace widemargin {

class Tracer::State {
 public:
  explicit State(TrainingSpec spec)
      : spec_(std::move(spec)),
        set_(TrainingSet::prepared(spec_, true)),
        problem_(PairFormulation(spec_, set_, {0, 1}, spec_.path[0]).pose_textbook()),
        block_(problem_.points),
        cache_(RowCache::create(set_.space(), std::array{&block_}, true, no_room_, budget_)),
        rows_(*cache_, sequence(problem_.size())),
        smo_(problem_, set_.space(), rows_) {}

  std::optional<PairStep> next() {
    const std::vector<double> before = problem_.beta;
    if (!smo_.step(problem_.goal.wanted(problem_.survey().middles()))) return {};
    const auto [i, j] = smo_.last_pair();
    for (const int v : {i, j})
      add_scaled(problem_.gradient.data(), problem_.beta[v] - before[v], rows_[v], problem_.size());

    PairStep step{problem_.point(i), problem_.point(j), std::vector<double>(set_.weights().size())};
    for (int v = 0; v < problem_.size(); ++v) step.alpha[problem_.point(v)] = std::abs(problem_.beta[v]);
    step.intercept = -problem_.biases()[0];
    const Frame& frame = set_.space().frame();
    if (frame.centered())
      step.intercept -= frame.at_origin(frame.weights(set_.space().points(), problem_.terms()));
    step.dual_objective = -problem_.objective();
    step.violation = problem_.survey().gap();
    return step;
  }

 private:
  TrainingSpec spec_;
  TrainingSet set_;
  PosedProblem problem_;
  /// `rows_` keeps every row that is read.
  CacheRoom no_room_;
  Budget budget_;
  Block block_;
  std::unique_ptr<RowCache> cache_;
  SetRows<double> rows_;
  Smo<double> smo_;
};

Tracer::Tracer(TrainingSpec spec) : state_(std::make_unique<State>(std::move(spec))) {}
Tracer::~Tracer() = default;
std::optional<PairStep> Tracer::next() { return state_->next(); }

}  // namespace widemargin
