#include "primal/span.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "primal/losses.h"
#include "support/dense.h"

namespace widemargin::primal {

double least_pivot(const Space& space, int point, int anchor, double least) {
  // ‖w‖² is only as good as the pivots, so they keep six digits.
  return std::max(least,
                  1e6 * roundoff<double> * (space.magnitude(point, true) + space.magnitude(anchor, true)));
}

Task Span::build(std::span<const int> candidates, double least) {
  Budget& budget = context_->budget;
  Panel<double> panel(*space_, candidates, Queries::members);
  std::vector<double> anchor(panel.width());
  std::vector<double> values(panel.width());
  std::vector<int> lanes;
  // The first candidate becomes zₘ. A few more join it even if time is up.
  for (int lane = 0;
       lane < count(candidates) && (lane < context_->tuning.basis.sketch_vectors || !budget.expired());
       ++lane) {
    const std::array out{lane == 0 ? anchor.data() : values.data()};
    panel.evaluate(space_->points(), candidates.subspan(lane, 1), out.data());
    if (lane == 0) continue;
    lanes.push_back(lane);
    std::vector<double> column(lanes.size());
    for (int j = 0; j < count(lanes); ++j)
      column[j] = (values[lanes[j]] - values[0]) - (anchor[lanes[j]] - anchor[0]);
    if (own_gram_.factor.append(column, least_pivot(*space_, candidates[lane], candidates[0], least))) {
      basis_.push_back(candidates[lane]);
      own_gram_.columns.push_back(std::move(column));
    } else {
      lanes.pop_back();
    }
    co_await budget.spend(panel.cost() + (0.2 * square(count(lanes))));
  }
  basis_.push_back(candidates[0]);
  width_ = count(basis_);
  penalised_ = width_ - 1;
  slice_ = batch;
  gram_ = &own_gram_;
  outstanding_.resize(space_->points().matrix.rows);
  for (const int row : basis_) outstanding_[row] = true;
  reset_precision();
}

void Span::reset_precision() {
  if (single_) return;
  double_.reset();
  const double largest = space_->largest_magnitude();
  context_->tuning.plan.suits_single(largest, largest) ? pack(single_) : pack(double_);
}

template <class T>
void Span::pack(std::optional<Panel<T>>& panel) {
  panel.emplace(*space_, basis_, Queries::members);
  row_bytes_ = panel->width() * sizeof(T);
  computing_work_ = panel->cost();
  const double data_bytes = space_->points().matrix.entries() * sizeof(double);
  capacity_ = std::max(context_->tuning.basis.cache_bytes, data_bytes) / row_bytes_;
  room_ = std::min(capacity_, cache_bytes_ / row_bytes_);
  kept_ = std::vector<Buffer<std::byte>>(space_->points().matrix.rows);
  scratch_ = Buffer<std::byte>(batch * row_bytes_);
}

bool Span::use_double() {
  if (is_precise()) return false;
  context_->paths.record(Path::double_features);
  single_.reset();
  pack(double_);
  return true;
}

Expansion Span::expansion(std::span<const double> x) const {
  Expansion expansion{basis_, {x.begin(), x.end()}, x.back()};
  expansion.coef.back() = -sum_of(x.first(penalised_));
  return expansion;
}

double Span::work(double examples) const {
  return (examples * (20 + (0.2 * width_))) + (std::max(0.0, examples - capacity_) * computing_work_ / 2);
}

template <class T>
void Span::compute(Panel<T>& panel, std::span<const int> examples, std::byte* const* rows) const {
  std::array<T*, batch> out;
  for (int r = 0; r < count(examples); ++r) out[r] = reinterpret_cast<T*>(rows[r]);
  panel.evaluate(space_->points(), examples, out.data());
  for (T* row : std::span(out).first(examples.size())) {
    const T level = row[penalised_];
    for (int j = 0; j < penalised_; j += simd::lanes<T>) simd::store(row + j, simd::load(row + j) - level);
    row[penalised_] = 1;
  }
}

double Span::load(std::span<const int> examples) {
  std::array<std::byte*, batch> rows;
  std::array<int, batch> missing;
  std::size_t size = 0;
  loaded_.resize(examples.size());
  for (int r = 0; r < count(examples); ++r) {
    Buffer<std::byte>& kept = kept_[examples[r]];
    const bool cached = !kept.empty();
    if (!cached && --room_ >= 0) kept = Buffer<std::byte>(row_bytes_);
    rows[size] = loaded_[r] = kept.empty() ? &scratch_[r * row_bytes_] : kept.data();
    missing[size] = examples[r];
    size += static_cast<int>(!cached);
  }
  if (size > 0 && single_) compute(*single_, {missing.data(), size}, rows.data());
  if (size > 0 && double_) compute(*double_, {missing.data(), size}, rows.data());
  return (size * computing_work_) + work(count(examples));
}

double Span::noise(std::span<const double> x) const {
  const Expansion terms = expansion(x);
  double variance = 0;
  for (int j = 0; j < width_; ++j) variance += square(terms.coef[j] * space_->magnitude(basis_[j], false));
  return context_->tuning.audit.error_safety * roundoff<float> * std::sqrt(variance);
}

/// Noise raises the loss of the rows at its corners, and moves the others' at random. It also blurs the
/// gradient, which can hide a direction that would have helped.
double Span::hidden_gap(std::span<const double> x, const Losses& losses) const {
  if (is_precise()) return 0;
  const double shift = noise(x);
  const double rise = losses.loss(1, shift) + losses.loss(1, -shift) - (2 * losses.loss(1, 0));
  const double squares = dot(losses.multipliers, losses.multipliers);
  std::vector<double> blur(width_);
  for (int j = 0; j < width_; ++j)
    blur[j] = (j % 2 == 0 ? 1 : -1) * roundoff<float> * space_->magnitude(basis_[j], false);
  return std::max(rise, 0.0) + (shift * std::sqrt(squares)) +
         (squares * dual_norm_squared(std::move(blur)) / 2);
}

}  // namespace widemargin::primal
