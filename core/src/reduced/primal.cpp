#include "reduced/primal.h"

#include <algorithm>
#include <cmath>

#include "support/dense.h"

namespace widemargin::reduced {

Primal::Primal(const Resources& resources, const Problem& problem, const Span& span)
    : resources_(&resources),
      problem_(&problem),
      span_(&span),
      x_(span.order()),
      reach_(resources.tuning.reduced.reach) {}

void Primal::take_sample(double share) {
  const Tuning& tuning = resources_->tuning;
  const Space& space = resources_->space;
  examples_ = sample_examples(*problem_, share, tuning.reduced.least_class_rows);
  if (sharpness_ == 0) start();
  constant_loss_ = infinity;
  // A sample's error falls with the root of its rows, and so do the moves that mend it.
  if (largest_move_ > 0)
    expected_move_ = std::exchange(largest_move_, 0) / std::sqrt(tuning.reduced.sample_growth);
  double largest = 0;
  for (const Example& example : examples_) largest = std::max(largest, space.magnitude(example.row, false));
  precise_ = precise_ || largest < tuning.plan.least_single_magnitude ||
             largest > tuning.plan.largest_single_magnitude;
  start_features();
}

void Primal::use_double() {
  precise_ = true;
  start_features();
}

/// The mean target, under a smoothing as wide as the targets' range, or wider if C is large for the kernel.
void Primal::start() {
  double total = 0;
  for (const Example& example : examples_) total += example.bound();
  for (const Example& example : examples_) x_[0] += example.target * (example.bound() / total);
  double deviation = 0;
  for (const Example& example : examples_) deviation += std::abs(example.target - x_[0]) / rows();
  if (!problem_->targets.empty() && deviation > 0) unit_ = deviation;
  const double stiffness = total / rows() * resources_->space.spread();
  sharpness_ = 1 / std::max(2 * unit_, stiffness / resources_->tuning.reduced.first_stiffness);
}

void Primal::start_features() {
  features_ = std::make_unique<Features>(*resources_, *span_, precise_);
  for (Example& example : examples_) {
    example.slot = -1;
    example.alpha = 0;
  }
  pull_.assign(span_->order(), 0);
  reward_ = 0;
}

void Primal::update_alpha(Example& example, const FeatureRow& features) {
  const double alpha = multiplier(example, example.f);
  if (alpha == example.alpha) return;
  changes_ += static_cast<int>(example.is_free(alpha) != example.is_free(example.alpha));
  features.add_to(pull_.data(), alpha - example.alpha);
  reward_ += example.gain(alpha, 0, problem_->epsilon) - example.gain(example.alpha, 0, problem_->epsilon);
  example.alpha = alpha;
}

Task Primal::read_all_rows() {
  active_.clear();
  for (Example& example : examples_) active_.push_back(&example);
  leeway_ = infinity;
  return features_->pass(active_, [this](Example& example, const FeatureRow& features) {
    example.f = features.dot(x_.data());
    update_alpha(example, features);
  });
}

Task Primal::read_changed_rows() {
  changed_ = active_;
  std::erase_if(changed_, [this](const Example* one) { return multiplier(*one, one->f) == one->alpha; });
  return features_->pass(
      changed_, [this](Example& example, const FeatureRow& features) { update_alpha(example, features); });
}

Task Primal::narrow(double factor) {
  for (Example& example : examples_) example.center = example.alpha;
  sharpness_ *= factor;
  return read_changed_rows();
}

/// The zero of the derivative along the direction, which is increasing and piecewise linear.
double Primal::search_line(double at_start, double curvature) const {
  const Tuning::Reduced& tuning = resources_->tuning.reduced;
  double length = 1;
  double below = 0;
  double above = infinity;
  for (int trial = 0; trial < tuning.line_trials; ++trial) {
    double derivative = at_start + (length * curvature);
    double stiffness = 0;
    for (const Example* example : active_) {
      const double alpha = multiplier(*example, example->f + (length * example->slope));
      derivative -= (alpha - example->alpha) * example->slope;
      if (example->is_free(alpha)) stiffness += example->bound() * square(example->slope);
    }
    resources_->budget.charge(5.0 * count(active_));
    if (std::abs(derivative) <= -tuning.line_accuracy * at_start) return length;
    (derivative < 0 ? below : above) = length;
    const double guess = length - (derivative / (curvature + (stiffness * sharpness_)));
    const double fallback = above == infinity ? 4 * below : below + ((above - below) / (below == 0 ? 8 : 2));
    length = guess > below && guess < above ? guess : fallback;
  }
  return below;
}

/// Sets aside the rows whose α would stay if f moved by several times the expected move. A few stay in any
/// case, to show how far f moves away from the margin.
void Primal::set_rows_aside() {
  const Tuning::Reduced& tuning = resources_->tuning.reduced;
  if (expected_move_ == infinity) return;
  const double reach = reach_ * (expected_move_ + (tuning.least_move / sharpness_));
  const auto is_settled = [&](const Example* example) {
    return (example - examples_.data()) % tuning.witness_stride != 0 &&
           multiplier(*example, example->f - reach) == multiplier(*example, example->f + reach);
  };
  const int settled = static_cast<int>(std::ranges::count_if(active_, is_settled));
  if (settled < std::max(tuning.set_aside_share * count(active_), tuning.set_aside_rows)) return;
  int kept = 0;
  for (Example* example : active_) {
    if (is_settled(example)) {
      features_->release(*example);
    } else {
      active_[kept++] = example;
    }
  }
  active_.resize(kept);
  leeway_ = std::min(leeway_, reach / 2);
  resources_->paths.record(Path::reduced_rows_set_aside);
}

Task Primal::descend(const std::vector<double>& direction, double& length) {
  const int order = span_->order();
  set_rows_aside();
  double squares = 0;
  co_await features_->pass(active_, [&](Example& example, const FeatureRow& features) {
    example.slope = features.dot(direction.data());
    squares += square(example.slope);
  });
  if (resources_->budget.expired()) co_return;
  length =
      search_line(dot(measurement_.gradient.data(), direction.data(), order), span_->norm_squared(direction));
  const double pace = std::sqrt(squares / std::max(count(active_), 1));
  // Past the leeway, the rows that are set aside might have objected.
  const bool overshoots = length * pace > leeway_;
  const double taken = overshoots ? leeway_ / pace : length;
  add_scaled(x_.data(), taken, direction.data(), order);
  for (Example* example : active_) example->f += taken * example->slope;
  leeway_ -= taken * pace;
  expected_move_ = length * pace;
  largest_move_ = std::max(largest_move_, taken * pace);
  co_await (overshoots ? read_all_rows() : read_changed_rows());
}

void Primal::measure() {
  Measurement& now = measurement_;
  const int order = span_->order();
  const double epsilon = problem_->epsilon;
  double total = 0;
  double total_f = 0;
  double stiffness = 0;
  now.smoothing_gap = now.free = 0;
  for (const Example* example : active_) {
    total += example->bound();
    total_f += example->bound() * example->f;
    now.smoothing_gap +=
        example->loss(example->f, epsilon) - example->gain(example->alpha, example->f, epsilon);
    if (!example->is_free(example->alpha)) continue;
    ++now.free;
    stiffness += example->bound() * sharpness_ * std::abs(example->f);
  }
  if (has_all_rows()) {
    double loss = 0;
    for (const Example& example : examples_) loss += example.loss(total_f / total, epsilon);
    constant_loss_ = std::min(constant_loss_, loss);
  }
  resources_->budget.charge((10.0 * count(active_)) + square(order));

  now.gradient = span_->multiply(x_);
  now.objective = (dot(now.gradient.data(), x_.data(), order) / 2) + reward_ -
                  dot(pull_.data(), x_.data(), order) + now.smoothing_gap;
  now.objective = std::max(now.objective, 0.0);
  add_scaled(now.gradient.data(), -1, pull_.data(), order);
  // Σα should be 0. What the rounding of f cannot explain of it moves the dual, by as much times the
  // intercept's error, which is far below a unit.
  const double imbalance = std::abs(now.gradient[0]) - (4 * roundoff<double> * stiffness);
  now.gradient_gap = (span_->dual_norm_squared(now.gradient) / 2) + (std::max(imbalance, 0.0) * unit_);
  // Under a tiny C nearly all of the objective is a constant's loss, and only what f saves of that tells.
  const double saved = constant_loss_ - now.objective;
  now.scale =
      std::min(now.objective, std::max(saved, resources_->tuning.reduced.least_saving * now.objective));
}

double Primal::noise() const {
  const Expansion terms = span_->expansion(x_);
  double variance = 0;
  for (int j = 0; j < span_->order(); ++j)
    variance += square(terms.coef[j] * resources_->space.magnitude(terms.support[j], false));
  return resources_->tuning.reduced.noise_safety * roundoff<float> * std::sqrt(variance);
}

/// Noise raises the loss of the rows at its corners, and moves the others' at random. It also blurs the
/// gradient, which can hide a direction that would have helped.
double Primal::objective_noise() const {
  const double shift = noise();
  double rise = 0;
  double squares = 0;
  for (const Example& example : examples_) {
    const auto loss = [&](double by) { return example.loss(example.f + by, problem_->epsilon); };
    rise += loss(shift) + loss(-shift) - (2 * loss(0));
    squares += square(example.alpha);
  }
  std::vector<double> blur;
  for (const int row : span_->basis())
    blur.push_back((blur.size() % 2 == 0 ? 1 : -1) * roundoff<float> *
                   resources_->space.magnitude(row, false));
  return rise + (shift * std::sqrt(squares)) + (squares * span_->dual_norm_squared(std::move(blur)) / 2);
}

void Primal::center_intercept() {
  const double epsilon = problem_->epsilon;
  double least = -infinity;
  double most = infinity;
  for (const Example& example : examples_) {
    const double residual = example.target - example.f;
    const double negligible = resources_->tuning.reduced.least_saving * example.bound();
    if (example.alpha < example.upper - negligible)
      least = std::max(least, residual - (example.alpha < -negligible ? -epsilon : epsilon));
    if (example.alpha > example.lower + negligible)
      most = std::min(most, residual - (example.alpha > negligible ? epsilon : -epsilon));
  }
  if (least < most && std::isfinite(most - least)) x_[0] += (least + most) / 2;
}

}  // namespace widemargin::reduced
