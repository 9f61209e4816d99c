// Descent by working sets, as in ThunderSVM: improve a small set of the worst violators, then update the
// whole gradient from the kernel rows of those that moved.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "dual/active_set.h"
#include "dual/set_rows.h"
#include "dual/smo.h"
#include "dual/stages.h"
#include "dual/work.h"

namespace widemargin {
namespace {

/// In single precision, a pivot well below the rounding still makes a useful direction.
constexpr double single_pivot_accuracy = roundoff<float> / 16;
/// An exact finish aims at this share of f's own size, or at this many times the rounding error.
constexpr double exact_share = 1e-13;
constexpr double exact_roundings = 8;
/// A set may take this many fresh variables for each that changed bound in the last.
constexpr double set_growth = 1.5;

class WorkingSets {
 public:
  WorkingSets(Problem& problem, RowCache& cache, const Target& target, Run& run)
      : problem_(problem), cache_(cache), target_(target), run_(run), tuning_(run.tuning.working_set) {}

  /// Improves one working set. `allowance` bounds the work on the active-set method's factor.
  Task round(Survey survey, Method method, double allowance) {
    variables_ = choose(survey, method);
    set_ = problem_.extract(variables_);
    std::vector<int> places = places_of(variables_);
    const std::vector<int> likely = places_of(free_);
    co_await cache_.prefetch(places, likely);
    const double goal = run_.stopping.gap_for(target_, survey);
    const double rough = survey.gap() * tuning_.share_left(is_crowded_);
    // The active-set method's factor costs too much to leave at a rough answer, and so does a last round.
    const bool all_the_way = method == Method::active_set || tuning_.forcing * rough < goal;
    const double gap = all_the_way ? tuning_.goal_share * goal : rough;
    is_first_ = false;
    last_method_ = method;
    work_ = 0;
    spend(work::sweep(problem_.size()));

    const double steps_before = run_.stopping.iterations();
    if (method == Method::active_set) {
      co_await run_active_set(std::move(places), gap, allowance);
    } else if (run_.rounding.precise()) {
      co_await run_smo<double>(std::move(places), gap);
    } else {
      co_await run_smo<float>(std::move(places), gap);
    }
    co_await apply();
    if (method == Method::active_set) {
      run_.race.record_active_set(gain_, work_);
    } else {
      smo_steps_ = run_.stopping.iterations() - steps_before;
      run_.race.record_smo(gain_, work_, smo_steps_, bound_changes_);
    }
  }

 private:
  [[nodiscard]] std::vector<int> places_of(std::vector<int> variables) const {
    for (int& v : variables) v = problem_.place(v);
    return variables;
  }

  /// The free variables, if there is room for them all, and the likeliest to join them.
  std::vector<int> choose(const Survey& survey, Method method) {
    const int size = problem_.size();
    const int largest = tuning_.largest;
    const auto select = [&](Path path, int fresh) {
      run_.paths.record(path);
      return select_variables(problem_, survey, kept_, fresh);
    };
    if (method == Method::smo || last_method_ == Method::smo) {
      free_ = problem_.free_variables();
      const bool is_cold = is_first_ && method == Method::smo && count(free_) <= problem_.group_count();
      if (is_cold && size <= tuning_.whole_first_size) {
        run_.paths.record(Path::whole_first_set);
        return sequence(size);
      }
      // A step moves two variables. If a round moves few, gathering rows for more would be most of its work.
      const int room = std::min<double>(largest, 2 * (smo_steps_ + work::balanced_set(size)));
      is_crowded_ = count(free_) + tuning_.least_fresh > room;
      if (is_crowded_) {
        // Half of a full set, and half of that from the last one.
        kept_.resize(std::min(count(kept_), room / 4));
        return select(Path::crowded_set, (room / 2) - count(kept_));
      }
      kept_ = free_;
    }
    // Sets grow while their variables keep moving, since an expensive kernel's rows come quicker in large
    // batches.
    const double growing =
        std::min(set_growth * bound_changes_, 2 * tuning_.least_fresh * std::sqrt(run_.space.cost()));
    const int fresh = std::max({tuning_.least_fresh, count(kept_) / 2, static_cast<int>(growing)});
    if (size <= std::min(largest, count(kept_) + (2 * fresh))) return sequence(size);
    return select(Path::selected_set,
                  std::clamp(largest - selection_excess - count(kept_), tuning_.least_fresh / 2, fresh));
  }

  void spend(double work) {
    work_ += work;
    run_.budget.charge(work);
  }

  template <class T>
  Task run_smo(std::vector<int> places, double gap) {
    run_.paths.record(Path::smo_round);
    SetRows<T> rows(cache_, std::move(places));
    Smo<T> smo(set_, run_.space, rows);
    const double step_work = work::smo_step(set_.size(), sizeof(T));
    for (int left = tuning_.steps_per_variable * set_.size();
         left > 0 && run_.stopping.may_step(target_) && smo.step(gap); --left) {
      run_.stopping.count_steps(1);
      spend(step_work);
      co_await run_.budget;
    }
  }

  Task run_active_set(std::vector<int> places, double gap, double allowance) {
    run_.paths.record(Path::active_set_round);
    const Tuning::Race& race = run_.tuning.race;
    SetRows<double> rows(cache_, std::move(places));
    ActiveSet method(set_, rows, run_.rounding.precise() ? roundoff<double> : single_pivot_accuracy);
    const std::vector<int> free = set_.free_variables();
    const bool affordable = work::admissions(count(free), rows.width()) < race.factor_overrun * allowance;
    for (const int v : free) {
      if (run_.budget.expired() || (!affordable && work_ > allowance)) {
        run_.paths.record(Path::abandoned_factor);
        co_return;
      }
      method.admit(v);
      spend(work::admission(method.basis_size(), rows.width()));
      co_await run_.budget;
    }
    const double limit = std::max(allowance, race.steps_per_factor * work_);
    for (int left = tuning_.steps_per_variable * set_.size();
         left > 0 && work_ < limit && run_.stopping.may_step(target_) && method.step(gap); --left) {
      run_.stopping.count_steps(1);
      spend(work::active_set_step(method.basis_size(), rows.width()));
      if (run_.stopping.margin_vanishes(1, method.gain())) break;
      co_await run_.budget;
    }
    kept_.clear();
    for (int k = 0; k < set_.size(); ++k) {
      if (method.is_member(k) && count(kept_) < tuning_.largest) kept_.push_back(variables_[k]);
    }
  }

  /// Takes over the set's multipliers, and updates the gradient.
  Task apply() {
    std::vector<int> moved;
    Expansion change;
    std::vector<int> newcomers;
    std::vector<int> veterans;
    gain_ = 0;
    bound_changes_ = 0;
    for (int k = 0; k < set_.size(); ++k) {
      const int v = variables_[k];
      const double difference = set_.beta[k] - problem_.beta[v];
      if (difference == 0) continue;
      const bool was_free = problem_.is_free(v);
      if (set_.is_free(k)) (was_free ? veterans : newcomers).push_back(v);
      bound_changes_ += static_cast<int>(!was_free || !set_.is_free(k));
      run_.rounding.record_move(set_.points[k], problem_.beta[v], set_.beta[k]);
      problem_.beta[v] = set_.beta[k];
      moved.push_back(v);
      change.support.push_back(problem_.place(v));
      change.coef.push_back(difference);
      gain_ -= difference * problem_.gradient[v] / 2;
    }
    sums_.assign(problem_.points.size() + RowCache::spare, 0);
    co_await cache_.add(change, sums_.data());
    problem_.add_to_gradient(sums_);
    for (int k = 0; k < count(moved); ++k) gain_ -= change.coef[k] * problem_.gradient[moved[k]] / 2;
    run_.stopping.record_gain(gain_);
    work_ += count(moved) * work::gradient_update(count(problem_.points), set_.size());
    if (last_method_ == Method::active_set) co_return;
    kept_ = std::move(newcomers);
    kept_.insert(kept_.end(), veterans.begin(), veterans.end());
  }

  Problem& problem_;
  RowCache& cache_;
  const Target& target_;
  Run& run_;
  const Tuning::WorkingSet& tuning_;

  std::vector<int> variables_;
  std::vector<int> free_;
  Problem set_;
  std::vector<double> sums_;
  /// For the next set: the last basis or, after SMO, the free variables that moved, newcomers first.
  std::vector<int> kept_;

  Method last_method_ = Method::smo;
  bool is_first_ = true;
  bool is_crowded_ = false;
  double work_ = 0;
  double gain_ = 0;
  double smo_steps_ = infinity;
  /// How many variables reached or left a bound.
  int bound_changes_ = 0;
};

}  // namespace

Task descend_cached(Problem& problem, RowCache& cache, Target target, Run& run) {
  WorkingSets descent(problem, cache, target, run);
  run.race.restart(problem.size());
  for (Patience patience(run.tuning.working_set.patience);;) {
    const Survey survey = problem.survey();
    run.begin_round(target, survey, patience);
    if (run.stopping.has_ended(target, survey)) co_return;
    co_await descent.round(survey, run.race.leader(), run.race.allowance());
  }
}

Task finish_exactly(PosedProblem& problem, RowCache& cache, Run& run) {
  run.paths.record(Path::exact_finish);
  const Biases biases = problem.survey().middles();
  const Target target = Target{problem.goal}.narrowed(
      std::max(exact_share * problem.goal.unit_of_f(biases), exact_roundings * run.rounding.noise()), biases);
  WorkingSets descent(problem, cache, target, run);
  for (Patience patience(run.tuning.working_set.exact_patience);;) {
    const Survey survey = problem.survey();
    if (patience.runs_out(survey.gap(), run.stopping.objective()) || run.stopping.has_ended(target, survey))
      co_return;
    co_await descent.round(survey, Method::active_set, infinity);
  }
}

}  // namespace widemargin
