// What a whole fit of either kind has: its specification, its result, and a task that runs in slices.
#pragma once

#include <optional>
#include <utility>

#include "support/task.h"
#include "training/training_set.h"
#include "widemargin/training.h"

namespace widemargin {

class Fit : public Trainer {
 public:
  explicit Fit(TrainingSpec spec) : spec_(std::move(spec)) {}

  bool run(double work) final {
    budget_.grant(work);
    if (!task_) task_.emplace(fill_and_train());
    return task_->run(budget_);
  }
  void expire() final { budget_.expire(); }
  [[nodiscard]] const TrainingResult& result() const final { return result_; }

 protected:
  virtual Task train() = 0;
  /// A paused task holds parts of the derived class, whose destructor must therefore call this.
  void abandon() { task_.reset(); }

  TrainingSpec spec_;
  TrainingResult result_;
  Budget budget_;

 private:
  Task fill_and_train() {
    if (spec_.fills_gaps) co_await fill_gaps(spec_, result_.fill, budget_);
    co_await train();
  }

  std::optional<Task> task_;
};

}  // namespace widemargin
