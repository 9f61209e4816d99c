// A fit of kernel machines: prepare the rows, fit each pair along the path, and evaluate held-out rows.
#include <algorithm>
#include <optional>
#include <utility>

#include "kernel/shared_pass.h"
#include "support/dense.h"
#include "training/fit.h"
#include "training/pairs_fit.h"
#include "widemargin/prediction.h"

namespace widemargin {
namespace {

class KernelFit final : public Fit {
 public:
  using Fit::Fit;
  ~KernelFit() override { abandon(); }

  HelperLink* sharing() override { return &sharing_; }

  [[nodiscard]] Progress progress() const override { return fit_ ? fit_->progress() : Progress{}; }

 private:
  Task train() override {
    co_await set_.prepare(spec_, spec_.formulation != Formulation::one_class, result_, budget_);
    sharing_.work_in(set_.space());
    for (const ClassPair pair : pairs_) {
      if (is_present(set_, pair)) result_.largest_nu = std::min(result_.largest_nu, largest_nu(set_, pair));
    }
    for (const Penalty& penalty : spec_.path) result_.outcomes.push_back({.failure = refusal(penalty)});
    // A helper needs only the rows, and a default grid only what they tell.
    if (wanted_.empty()) co_return;
    budget_.share_with(sharing_);
    const FitContext context{{{budget_, spec_.tuning, result_.paths}, set_.space(), room_}, spec_, set_};
    fit_ = set_.rows() > spec_.max_support_vectors ? PairsFit::reduced(context) : PairsFit::exact(context);
    co_await fit_->run(spec_.path, wanted_, result_.outcomes);
    if (!spec_.held_out.empty()) co_await evaluate_held_out(spec_, set_, result_.outcomes, budget_);
    for (Outcome& outcome : result_.outcomes) {
      for (Machine& machine : outcome.machines) {
        move_to_scaled_rows(machine);
        co_await budget_;
      }
    }
  }

  /// A reason not to start at all. It is the same whichever pairs are wanted.
  [[nodiscard]] std::optional<Failure> refusal(Penalty penalty) const {
    if (set_.overflowed()) return Failure{.code = FailureCode::overflow};
    if (spec_.is_calibrating()) return {};
    std::optional<Failure> failure;
    bool any_present = false;
    for (int number = 0; number < count(pairs_); ++number) {
      const ClassPair pair = pairs_[number];
      any_present = any_present || is_present(set_, pair);
      if (!is_present(set_, pair)) {
        if (spec_.held_out.empty()) return Failure{.code = FailureCode::single_class, .pair = number};
      } else if (!allows(spec_, set_, pair, penalty) &&
                 (!failure || largest_nu(set_, pair) < failure->limit)) {
        failure = {.code = FailureCode::infeasible_nu, .pair = number, .limit = largest_nu(set_, pair)};
      }
    }
    return any_present ? failure : Failure{.code = FailureCode::single_class};
  }

  /// A centred frame leaves w·s out of f, and the intercept has taken it up.
  void move_to_scaled_rows(Machine& machine) {
    const Space& space = set_.space();
    if (!space.frame().centered()) return;
    std::vector<double> w = space.frame().weights(space.points(), machine);
    machine.intercept -= space.frame().at_origin(w);
    machine.norm_squared = dot(w, w);
    budget_.charge(count(w) + (count(machine.support) * space.points().entries_per_row()));
    // The model keeps w, unless all of them together would outgrow the rows.
    const double weights = static_cast<double>(count(pairs_)) * count(w);
    if (machine.has_weights() ||
        weights > std::min(most_weights, set_.rows() * space.points().entries_per_row()))
      return;
    // A model's frame is centred only if it has an origin.
    if (result_.origin.empty()) add_scaled(w, sum_of(machine.coef), space.frame().displacement());
    machine.summed_weights = std::move(w);
  }

  CacheRoom room_{spec_.cache_bytes, spec_.tuning.batches, &result_.paths};
  TrainingSet set_;
  std::vector<ClassPair> pairs_ = class_pairs(spec_.class_count);
  std::vector<int> wanted_ = spec_.pairs ? *spec_.pairs : sequence(count(pairs_));
  PassSharing sharing_;
  std::unique_ptr<PairsFit> fit_;
};

}  // namespace

std::unique_ptr<Trainer> Trainer::of_kernel_machines(TrainingSpec spec) {
  return std::make_unique<KernelFit>(std::move(spec));
}

}  // namespace widemargin
