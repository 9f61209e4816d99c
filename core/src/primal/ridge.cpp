// The penalty ½xᵀRx. Its Newton direction solves (R + Σ c φφᵀ) d = pull − Rx, by conjugate gradients.
//
// They are preconditioned by the factored Hessian of a sample of the examples, as in Falkon (Rudi, Carratino
// and Rosasco, 2017), which undoes any scaling and collinearity. It is renewed whenever iterations have cost
// as much as that would, so with few features it is renewed at every step, and with very many never.
#include <algorithm>
#include <cmath>
#include <utility>

#include "primal/hessian.h"
#include "primal/newton.h"
#include "support/dense.h"

namespace widemargin::primal {
namespace {

/// A free intercept with no curved example has no curvature. It gets this share of one example's, and the
/// line search finds its scale.
constexpr double empty_group_curvature = 1e-6;

/// Even over [0, 1), and unrelated to the `golden_fraction` that chose the examples of the problem's samples.
double chance_of(int example) { return static_cast<std::uint32_t>(example) * 1779033703U * 0x1p-32; }

/// Each example is taken with a chance in proportion to its curvature, and then stands for the others.
/// One that stands out is always taken, and stands for itself.
Curved sample_of(const Features& features, const Curved& curved, double wanted, double total) {
  const double usual = wanted < count(curved.examples) ? total / wanted : 0;
  Curved sample;
  for (int k = 0; k < count(curved.examples); ++k) {
    const double stride = features.stands_out(curved.examples[k]) ? 0 : usual;
    if (chance_of(curved.examples[k]) * stride >= curved.curvatures[k]) continue;
    sample.examples.push_back(curved.examples[k]);
    sample.curvatures.push_back(std::max(stride, curved.curvatures[k]));
  }
  return sample;
}

class Ridge final : public Regulariser {
 public:
  Ridge(const Context& context, Features& features, double forcing, std::span<const double> mean_squares)
      : context_(&context),
        features_(&features),
        mean_squares_(mean_squares),
        hessian_(context, features),
        forcing_(forcing) {}

  [[nodiscard]] Slope slope(double step) const override {
    return {start_.first + (step * start_.second), start_.second};
  }

  Measurement measure(const Iterate& at) override {
    const std::vector<double> penalised = features_->penalise(at.x);
    downhill_ = at.pull;
    add_scaled(downhill_, -1, penalised);
    return {std::max(dot(penalised, at.x), 0.0) / 2,
            (features_->dual_norm_squared(downhill_) / 2) + at.sums.gap};
  }

  Task find_direction(Iterate& at, double& decrement) override {
    const Curved curved = at.losses.curved();
    total_curvature_ = sum_of(curved.curvatures);
    if (features_->penalised() < features_->width())
      least_curvature_ = empty_group_curvature * at.losses.total_cost() / at.losses.size() * at.losses.gain();
    co_await solve(curved, at.direction);
    start_ = {-dot(downhill_, at.direction),
              std::max(dot(features_->penalise(at.direction), at.direction), 0.0)};
    decrement = std::abs(start_.first) / 2;
    co_await features_->run({at.losses.examples, at.direction, at.losses.slopes.data()}, context_->budget);
  }

  /// A very short step, or a zigzag of short ones, shows the loss to be far stiffer than the penalty. A loose
  /// solution then hides the directions in which only the penalty is curved.
  void record_step(double step) override {
    const Tuning::Newton& tuning = context_->tuning.newton;
    stiffness_ += (1 / step) - 1;
    if (stiffness_ * tuning.stiff_step > 1 && features_->gram() == nullptr) forcing_ = tuning.tight_forcing;
  }

 private:
  [[nodiscard]] std::vector<double> precondition(std::vector<double> residual) const {
    if (!hessian_.empty()) {
      hessian_.solve(residual);
      return residual;
    }
    const double scale = context_->tuning.newton.diagonal_share * total_curvature_;
    for (int c = 0; c < count(mean_squares_); ++c) residual[c] /= 1 + (scale * mean_squares_[c]);
    return residual;
  }

  Task solve(const Curved& curved, std::vector<double>& direction) {
    const Tuning::Newton& tuning = context_->tuning.newton;
    Budget& budget = context_->budget;
    const int width = features_->width();
    const int rows = count(curved.examples);
    const bool may_factor = mean_squares_.empty() || width <= context_->tuning.linear.most_factored_columns;
    const double step_work =
        (2 * features_->work(rows)) + (width * (8 + (hessian_.empty() ? 0 : 0.5 * width)));
    std::vector<double> residual = downhill_;
    std::vector<double> search;
    std::vector<double> values;
    std::vector<double> product(width);
    direction.assign(width, 0);
    // A sample of rows ÷ width costs less to factor than one iteration does.
    double wanted = std::max({tuning.rows_per_feature * width, rows / (2 * width), needed_});
    double size = 0;
    double goal = 0;
    double renewal_work = may_factor ? hessian_.work(std::min<double>(wanted, rows)) : infinity;
    for (int step = 0; step < tuning.patience && !budget.expired(); ++step) {
      const double sampled = std::min<double>(wanted, rows);
      const bool is_exact = sampled == rows;
      const bool renews = (hessian_.empty() && mean_squares_.empty()) ||
                          waste_ + step_work + tuning.negligible_work >= renewal_work;
      if (renews) {
        co_await hessian_.factor(sample_of(*features_, curved, wanted, total_curvature_), least_curvature_);
        waste_ = 0;
        wanted *= 2;
        if (step > 0) needed_ = static_cast<int>(wanted);
        renewal_work = is_exact ? infinity : hessian_.work(std::min<double>(wanted, rows));
      }
      if (renews || step == 0) {
        search = precondition(downhill_);
        goal = square(forcing_) * dot(downhill_, search);
        if (step > 0) search = precondition(residual);
        size = dot(residual, search);
        // A sample's Hessian is out by about √(features / examples), which may be near enough.
        const double error = is_exact ? tuning.tight_forcing : std::sqrt(width / sampled);
        if (renews && step == 0 && hessian_.is_sound() && error < forcing_) {
          context_->paths.record(Path::direct_step);
          direction = std::move(search);
          waste_ = step_work;
          co_return;
        }
      }
      if (!(size > goal)) co_return;
      context_->paths.record(Path::conjugate_gradient_step);
      values.resize(rows);
      Features::Pass pass{curved.examples, search, values.data(), {}, values.data(), product};
      pass.visit = [&](int first, int loaded) {
        for (int k = first; k < first + loaded; ++k) values[k] *= curved.curvatures[k];
      };
      co_await features_->run(std::move(pass), budget);
      add_scaled(product, 1, features_->penalise(search));
      for (int j = features_->penalised(); j < width; ++j) product[j] += least_curvature_ * search[j];
      const double length = size / dot(search, product);
      if (!(length > 0)) co_return;
      add_scaled(direction, length, search);
      add_scaled(residual, -length, product);
      std::vector<double> next = precondition(residual);
      const double last_size = std::exchange(size, dot(residual, next));
      add_scaled(next, size / last_size, search);
      search = std::move(next);
      waste_ += step_work;
      if (!(size > goal)) co_return;
    }
  }

  const Context* context_;
  Features* features_;
  std::span<const double> mean_squares_;
  Hessian hessian_;
  double forcing_;
  /// By how many lengths the directions have overshot, in all.
  double stiffness_ = 0;
  /// The work of the iterations since the factor was renewed.
  double waste_ = 0;
  /// The least size of a sample, once smaller ones have proved too coarse.
  int needed_ = 0;
  /// Minus the gradient.
  std::vector<double> downhill_;
  /// The Hessian's own: Σ c, and what it adds for a free intercept.
  double total_curvature_ = 0;
  double least_curvature_ = 0;
  Slope start_;
};

}  // namespace

std::unique_ptr<Regulariser> ridge(const Context& context, Features& features, double forcing,
                                   std::span<const double> mean_squares) {
  return std::make_unique<Ridge>(context, features, forcing, mean_squares);
}

}  // namespace widemargin::primal
