// A fit with at most `max_support_vectors` vectors over all pairs.
//
// Growing samples are fitted exactly, until one is the whole set or has far too many support vectors. If
// the exact solution is not within the budget, a basis is chosen from that sample, and each pair's machine
// is fitted to all of its rows in the span of that basis.
#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "support/order.h"
#include "training/pairs_fit.h"
#include "training/span_fit.h"
#include "training/twins.h"

namespace widemargin {
namespace {

/// About this share of a fit's time goes to its samples and its basis.
constexpr double pilot_time_share = 0.2;

/// The gap as a share of the objective.
double violation_of(const primal::Solution& solution) {
  return solution.primal > 0 ? std::clamp(solution.gap / solution.primal, 0.0, 1.0) : 0;
}

void summarise(const primal::Solution& solution, Machine& machine) {
  machine.status = solution.status == Status::optimal ? Status::approximate : solution.status;
  machine.iterations = solution.iterations;
  machine.violation = violation_of(solution);
  machine.dual_objective = solution.primal * (1 - machine.violation);
  machine.primal_objective = solution.primal;
}

/// About `share` of the rows, or `least` of them if that is more. Samples are nested.
std::vector<int> sample_rows(std::vector<int> rows, double share, int least) {
  const double cut = std::max(share, 1.0 * least / std::max(count(rows), 1));
  std::erase_if(rows, [cut](int row) { return golden_fraction(row) >= cut; });
  return rows;
}

class ReducedFit final : public PairsFit {
 public:
  explicit ReducedFit(const FitContext& context) : context_(context) {}

  Task run(std::span<const Penalty> path, std::span<const int> wanted, std::span<Outcome> outcomes) override {
    Twins twins;
    co_await twins.find(context_);
    const std::span weights = twins.merged().weights();
    for (int row = 0; row < count(weights); ++row) {
      if (weights[row] > 0) classes_[context_.spec.class_of(row)].push_back(row);
    }
    for (int entry = 0; entry < count(path); ++entry) {
      Outcome& outcome = outcomes[entry];
      if (outcome.failure) continue;
      penalty_ = path[entry];
      pilot_share_ = pilot_time_share / count(path);
      co_await find_basis();
      outcome.failure = pilot_.failure;
      done_.fraction = (entry + pilot_time_share) / count(path);
      share_ = (1 - pilot_time_share) / count(path) / count(wanted);
      SpanFit fit(context_, weights, penalty_, basis_, least_distance());
      for (const int number : wanted) {
        if (outcome.failure) break;
        if (basis_.empty() || !is_present(context_.set, pairs_[number])) {
          outcome.machines.push_back(pilot_.machines[number]);
          done_.iterations += outcome.machines.back().iterations;
        } else {
          co_await fit_pair(fit, number, outcome);
        }
        done_.fraction += share_;
      }
    }
  }

  [[nodiscard]] Progress progress() const override {
    Progress now = done_;
    if (running_pilot_ != nullptr) now.fraction += share_ * running_pilot_->progress().fraction;
    if (running_.iterations == 0) return now;
    return {now.fraction + (share_ * running_.fraction), now.iterations + running_.iterations,
            violation_of(running_)};
  }

 private:
  /// It ends with the last sample's outcome in `pilot_`, and with `basis_` empty if that is the answer.
  Task find_basis() {
    const Tuning::Basis& tuning = context_.tuning.basis;
    const double most = context_.spec.max_support_vectors;
    const std::vector<int> all_pairs = sequence(count(pairs_));
    double share = std::max<double>(context_.tuning.newton.least_sample_rows, tuning.pilot_excess * most) /
                   context_.set.rows();
    // Under the linear kernel, one vector more than the columns can hold the exact w.
    const int columns = context_.space.points().matrix.columns;
    const bool holds_w = context_.space.kernel() == KernelName::linear && columns < most &&
                         columns <= context_.tuning.linear.most_factored_columns;
    basis_.clear();
    for (double fitted = 0;;) {
      const bool whole = holds_w || share * (tuning.pilot_excess + 1) > tuning.pilot_excess;
      std::vector<std::vector<int>> classes;
      for (const std::vector<int>& rows : context_.set.classes())
        classes.push_back(sample_rows(rows, share, context_.tuning.newton.least_class_rows));
      const TrainingSet subset = context_.set.subset(std::move(classes));
      const TrainingSet& sample = whole ? context_.set : subset;

      context_.paths.record(Path::pilot);
      pilot_ = {};
      share_ = pilot_share_ * ((whole ? 1 : share) - fitted);
      running_pilot_ = exact({context_, context_.spec, sample});
      co_await running_pilot_->run({&penalty_, 1}, all_pairs, {&pilot_, 1});
      running_pilot_ = nullptr;
      done_.fraction += share_;
      if (pilot_.failure) co_return;

      std::vector<int> candidates = pilot_support();
      if (!whole && !context_.budget.expired() && count(candidates) <= tuning.pilot_excess * most) {
        fitted = share;
        // It aims at one budget more than it needs.
        share *= std::min((tuning.pilot_excess + 1) * most / count(candidates),
                          context_.tuning.newton.sample_growth);
        continue;
      }
      if (count(candidates) > most && holds_w) {
        co_await primal::rebase(context_, context_.space, candidates, pilot_.machines);
      } else if (count(candidates) > most) {
        co_await choose_basis(sample, std::move(candidates));
      } else if (!whole) {
        for (Machine& machine : pilot_.machines) machine.status = Status::time_limit;
      }
      co_return;
    }
  }

  Task choose_basis(const TrainingSet& sample, std::vector<int> candidates) {
    // More would be of use to no machine.
    const double useful =
        context_.tuning.basis.most_machine_vectors * std::max(1.0, context_.spec.class_count / 2.0);
    primal::BasisRequest request{
        .candidates = std::move(candidates),
        .size = static_cast<int>(std::min(context_.spec.max_support_vectors, useful)),
        .least_distance = least_distance()};
    for (const std::vector<int>& rows : sample.classes())
      request.probes.insert(request.probes.end(), rows.begin(), rows.end());
    // The basis serves each class's sum of machines, since classes are far fewer than pairs.
    request.machines.resize(context_.spec.class_count > 2 ? context_.spec.class_count : 1);
    double terms = 0;
    for (int number = 0; number < count(pairs_); ++number) {
      const Machine& machine = pilot_.machines[number];
      terms += count(machine.support);
      request.precise = request.precise || machine.needs_double;
      for (const int c : {pairs_[number].earlier, pairs_[number].later}) {
        Expansion& sum = request.machines[c];
        sum.support.insert(sum.support.end(), machine.support.begin(), machine.support.end());
        for (const double coef : machine.coef) sum.coef.push_back(c == pairs_[number].later ? coef : -coef);
        if (count(pairs_) == 1) break;
      }
    }
    is_crowded_ =
        context_.spec.class_count > 2 &&
        terms > context_.tuning.basis.crowded_share * (context_.spec.class_count - 1) * sample.rows();
    return primal::choose_basis(context_, context_.space, context_.room, std::move(request), basis_);
  }

  /// Class by class.
  [[nodiscard]] std::vector<int> pilot_support() const {
    std::vector<int> uses(context_.set.weights().size());
    for (const Machine& machine : pilot_.machines) {
      for (const int row : machine.support) ++uses[row];
    }
    std::vector<int> rows = nonzero_places(uses);
    // Two classes meet along one boundary, so their vectors had better be chosen together.
    return context_.spec.class_count <= 2 ? rows
                                          : picked(rows, ascending(picked(context_.spec.targets, rows)));
  }

  /// A machine takes more vectors the more its pilot has. First come those of its own two classes, by turns,
  /// and then those of the classes that are hardest to tell from them.
  [[nodiscard]] std::vector<int> vectors_for(ClassPair pair) const {
    if (context_.spec.class_count <= 2) return basis_;
    const Tuning::Basis& tuning = context_.tuning.basis;
    const auto difficulty = [this](int a, int b) {
      return count(
          pilot_.machines[pair_number(std::min(a, b), std::max(a, b), context_.spec.class_count)].support);
    };
    std::vector<int> ranks;
    std::array<int, 2> taken{};
    for (const int row : basis_) {
      const int c = context_.spec.class_of(row);
      const bool own = c == pair.earlier || c == pair.later;
      ranks.push_back(own ? taken[static_cast<int>(c == pair.later)]++
                          : std::numeric_limits<int>::max() - difficulty(c, pair.earlier) -
                                difficulty(c, pair.later));
    }
    std::vector<int> vectors = picked(basis_, ascending(ranks));
    const int size = static_cast<int>(tuning.vectors_per_pilot_vector * difficulty(pair.earlier, pair.later));
    vectors.resize(std::min(count(vectors),
                            std::clamp(size, tuning.least_machine_vectors, tuning.most_machine_vectors)));
    return vectors;
  }

  Task fit_pair(SpanFit& fit, int number, Outcome& outcome) {
    const ClassPair pair = pairs_[number];
    std::vector<int> rows;
    std::ranges::set_union(classes_[pair.earlier], classes_[pair.later], std::back_inserter(rows));
    const std::vector<int> vectors = vectors_for(pair);
    std::optional<Machine> machine;
    for (bool is_sketch = context_.budget.expired();; is_sketch = true) {
      co_await (is_crowded_ && !is_sketch ? fit.subtract(pair, rows, running_, machine)
                                          : fit.fit(pair, rows, vectors, is_sketch, running_, machine));
      if (machine && !running_.unresolved) summarise(running_, *machine);
      if (is_sketch || !primal::needs_sketch(context_, running_)) break;
    }
    done_.iterations += std::exchange(running_, {}).iterations;
    if (machine) {
      done_.violation = std::max(done_.violation, machine->violation);
      outcome.machines.push_back(std::move(*machine));
    } else if (context_.spec.is_calibrating()) {
      outcome.machines.push_back(context_.stand_in(pair));
    } else {
      outcome = {.failure = Failure{.code = FailureCode::unresolved, .pair = number}};
    }
  }

  /// A direction of squared length d can move f by about d × C × the total weight.
  [[nodiscard]] double least_distance() const {
    const Tuning::Basis& tuning = context_.tuning.basis;
    double total = 0;
    for (int c = 0; c < count(context_.set.classes()); ++c) total += context_.set.class_total(c);
    return std::min(tuning.least_effect / (penalty_.C * total),
                    tuning.least_distance * context_.space.spread());
  }

  FitContext context_;
  std::vector<ClassPair> pairs_ = class_pairs(context_.spec.class_count);
  /// Each class's rows in their stored order, in which passes read them quickest.
  std::vector<std::vector<int>> classes_{context_.set.classes().size()};
  Penalty penalty_;
  Outcome pilot_;
  std::vector<int> basis_;
  /// Where nearly all rows are support vectors, as with text and embeddings, a pair's own machine does no
  /// better than those of its classes, which are far fewer.
  bool is_crowded_ = false;

  /// What has ended, and the share of the whole fit that the work in hand is.
  Progress done_;
  double share_ = 0;
  double pilot_share_ = 0;
  std::unique_ptr<PairsFit> running_pilot_;
  primal::Solution running_;
};

}  // namespace

std::unique_ptr<PairsFit> PairsFit::reduced(const FitContext& context) {
  return std::make_unique<ReducedFit>(context);
}

}  // namespace widemargin
