#include "primal/coordinate_descent.h"

#include <bit>
#include <cmath>

#include "support/numbers.h"

namespace widemargin::primal {
namespace {

using Mask = simd::Bits<float>;
using simd::clamp;
using simd::magnitude;
using simd::splat;
using simd::where;

constexpr Mask lane_bits{1, 2, 4, 8};

unsigned bits_of(Mask mask) {
  mask &= lane_bits;
  mask |= __builtin_shufflevector(mask, mask, 2, 3, 0, 1);
  return mask[0] | mask[1];
}

[[gnu::always_inline]] inline float dense_dot(const float* x, const float* w, int size) {
  std::array<Lanes, 4> sums{};
  int c = 0;
  for (; c + 16 <= size; c += 16) {
    for (int v = 0; v < 4; ++v) sums[v] += simd::load(x + c + (4 * v)) * simd::load(w + c + (4 * v));
  }
  for (; c + 4 <= size; c += 4) sums[0] += simd::load(x + c) * simd::load(w + c);
  const Lanes sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  float total = (sum[0] + sum[1]) + (sum[2] + sum[3]);
  for (; c < size; ++c) total += x[c] * w[c];
  return total;
}

void dense_add(float* w, float scale, const float* x, int size) {
  int c = 0;
  for (; c + 16 <= size; c += 16) {
    for (int v = 0; v < 16; v += 4)
      simd::store(w + c + v, simd::load(w + c + v) + (scale * simd::load(x + c + v)));
  }
  for (; c < size; ++c) w[c] += scale * x[c];
}

}  // namespace

float stored_norm(const Design& design, int row) {
  const Matrix& X = design.stored;
  const float* x = X.singles.data() + (design.is_dense() ? row * X.columns : X.indptr[row]);
  return dense_dot(x, x, design.is_dense() ? X.columns : X.indptr[row + 1] - X.indptr[row]);
}

Sweeper::Sweeper(const Design& design, const Geometry& geometry, std::span<const LinearProblem> problems)
    : design_(&design),
      geometry_(&geometry),
      problem_(problems[0]),
      positive_(problem_.positive.size() + 1),
      interleaved_(!design.is_dense() && problems.size() > 1),
      stride_(round_up(design.width(), lane_count)),
      weights_(stride_ * (interleaved_ ? lane_count : problems.size()), 0),
      multipliers_(design.rows() * lane_count, 0),
      active_(design.rows(), UINT8_MAX) {
  for (int lane = 0; lane < lane_count; ++lane) {
    const LinearProblem& problem = problems[std::min(lane, count(problems) - 1)];
    for (int c = 0; c < count(problem.positive); ++c) positive_[c][lane] = -problem.positive[c];
    positive_cost_[lane] = problem.positive_cost;
  }
}

int Sweeper::place(int lane, int column) const {
  return interleaved_ ? (column * lane_count) + lane : (lane * stride_) + column;
}

void Sweeper::load(int lane, std::span<const double> multipliers, std::span<const double> sum, double lag) {
  const std::span<const double> shift = design_->shift;
  const double intercept = sum.back();
  double along = 0;
  for (int column = 0; column + 1 < design_->width(); ++column) {
    const double s = shift.empty() ? 0 : shift[column];
    const double w = sum[column] - (intercept * s);
    weights_[place(lane, column)] = w;
    along += w * s;
  }
  intercept_[lane] = intercept;
  along_shift_[lane] = along;
  lag_[lane] = lag;
  for (int row = 0; row < design_->rows(); ++row) multipliers_[(row * lane_count) + lane] = multipliers[row];
}

void Sweeper::save_weights(int lane, Solution& solution) const {
  const std::span<const double> shift = design_->shift;
  std::vector<double>& w = solution.weights;
  w.resize(design_->width());
  const double* axis = geometry_->axis.data();
  const double lag = lag_[lane];
  const double intercept = intercept_[lane];
  const float* sums = &weights_[place(lane, 0)];
  const int step = place(0, 1);
  // Adding zero turns −0, which JSON lacks, into 0.
  for (int column = 0; column + 1 < count(w); ++column) {
    const double sum = sums[column * step] + (shift.empty() ? 0 : intercept * shift[column]);
    w[column] = static_cast<float>(sum - (lag * axis[column])) + 0.0F;
  }
  w.back() = intercept - (lag * geometry_->axis.back());
}

void Sweeper::save_multipliers(int lane, Solution& solution) const {
  solution.multipliers.resize(design_->rows());
  for (int row = 0; row < design_->rows(); ++row)
    solution.multipliers[row] = multipliers_[(row * lane_count) + lane];
}

int* Sweeper::list_active(int first, int last, unsigned lanes, int* list) const {
  const std::uint8_t* active = active_.data();
  for (int row = first; row < last; ++row) {
    *list = row;
    list += static_cast<int>((active[row] & lanes) != 0);
  }
  return list;
}

[[gnu::always_inline]] inline Lanes Sweeper::dot(int row, unsigned lanes) const {
  const Matrix& X = design_->stored;
  const float* w = weights_.data();
  const float* x = X.singles.data();
  if (design_->is_dense()) {
    Lanes f{};
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      f += where(lane_bits == (1 << lane),
                 splat(dense_dot(x + (row * X.columns), w + (lane * stride_), X.columns)));
    }
    return f;
  }
  const int* columns = X.indices.data();
  const auto sum = [&](auto weight_of) {
    decltype(weight_of(0)) even{};
    decltype(even) odd{};
    int entry = X.indptr[row];
    const int end = X.indptr[row + 1];
    for (; entry + 1 < end; entry += 2) {
      even += x[entry] * weight_of(columns[entry]);
      odd += x[entry + 1] * weight_of(columns[entry + 1]);
    }
    if (entry < end) even += x[entry] * weight_of(columns[entry]);
    return even + odd;
  };
  if (interleaved_) return sum([w](int column) { return simd::load(w + (column * lane_count)); });
  return splat(sum([w](int column) { return w[column]; }));
}

[[gnu::always_inline]] inline void Sweeper::add(int row, Lanes steps, unsigned lanes) {
  const Matrix& X = design_->stored;
  float* w = weights_.data();
  const float* x = X.singles.data();
  if (design_->is_dense()) {
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      dense_add(w + (lane * stride_), steps[lane], x + (row * X.columns), X.columns);
    }
    return;
  }
  const int* columns = X.indices.data();
  const int end = X.indptr[row + 1];
  if (interleaved_) {
    for (int entry = X.indptr[row]; entry < end; ++entry) {
      float* cell = w + (columns[entry] * lane_count);
      simd::store(cell, simd::load(cell) + (x[entry] * steps));
    }
  } else {
    for (int entry = X.indptr[row]; entry < end; ++entry) w[columns[entry]] += x[entry] * steps[0];
  }
}

[[gnu::noinline]] Tally<Lanes> Sweeper::visit(std::span<const int> rows, unsigned lanes, Lanes margin,
                                              bool moves) {
  const Lanes zero{};
  const Lanes one = splat(1.0F);
  const Lanes epsilon = splat(static_cast<float>(problem_.shape.epsilon));
  const Lanes other_cost = splat(static_cast<float>(problem_.cost));
  const bool shifted = !geometry_->along_shift.empty();
  const float withheld = 1 - geometry_->damping;
  Tally<Lanes> tally;
  for (const int row : rows) {
    const unsigned live = moves ? active_[row] & lanes : lanes;
    const Mask is_live = (lane_bits & static_cast<int>(live)) != 0;
    const Lanes target = splat(static_cast<float>(problem_.targets[row]));
    const Mask is_positive = positive_[problem_.class_of(row)];
    const Lanes cost = (is_positive ? positive_cost_ : other_cost) * static_cast<float>(problem_.weight(row));
    const Lanes cap = problem_.shape.squared ? splat(static_cast<float>(infinity)) : cost;
    const Lanes ridge = problem_.shape.squared ? 0.5F / cost : zero;
    const Lanes norm = splat(geometry_->norms[row]);
    const Lanes beta = simd::load(&multipliers_[row * lane_count]);

    const float along_axis = geometry_->along_axis[row];
    Lanes f = dot(row, live) + (intercept_ - (lag_ * along_axis));
    if (shifted) f += along_shift_ + (intercept_ * geometry_->along_shift[row]);
    const Lanes sign = is_positive ? one : -one;
    const Lanes y = problem_.shape.two_sided ? target : sign;
    const Lanes residual = y - f;
    // Positive where the row has a loss.
    const Lanes outside = problem_.shape.two_sided ? magnitude(residual) - epsilon : y * residual;
    const Lanes excess = simd::max(outside, zero);
    const Lanes loss = cost * (problem_.shape.squared ? excess * excess : excess);
    const auto dual_term = [&](Lanes b) {
      return (b * (residual - (0.5F * ridge * b))) - (epsilon * magnitude(b));
    };
    tally.gap += where(is_live, loss - dual_term(beta));
    tally.visits += where(is_live, one);

    const Lanes pull = (norm * beta) + residual;
    const Lanes best = (pull - clamp(pull, -epsilon, epsilon)) / (norm + ridge);
    const Lanes next = problem_.shape.two_sided ? clamp(best, -cap, cap) : y * clamp(y * best, zero, cap);
    const Mask wants_step = next != beta;
    const Mask is_settled =
        ~wants_step & (magnitude(outside) > margin) & ((beta == 0) | (magnitude(beta) == cap));
    active_[row] = (active_[row] & ~live) | bits_of(is_live & ~is_settled);
    tally.worst = simd::max(tally.worst, where(is_live & wants_step, magnitude(best - beta) * norm));
    if (!moves) {
      tally.loss += loss;
      if (problem_.shape.squared) tally.stiffness += cost * (norm + (along_axis * along_axis));
      const Lanes slope = problem_.shape.squared ? magnitude(beta) : where((beta != 0) | wants_step, cost);
      tally.exposure += slope * (magnitude(splat(along_axis)) + std::sqrt(norm[0]));
      continue;
    }
    const Mask steps = is_live & wants_step;
    const unsigned stepping = bits_of(steps);
    if (stepping == 0) continue;
    const Lanes step = where(steps, next - beta);
    add(row, step, stepping);
    simd::store(&multipliers_[row * lane_count], steps ? next : beta);
    intercept_ += step;
    lag_ += step * (withheld * along_axis);
    if (shifted) along_shift_ += step * (geometry_->along_shift[row] - geometry_->shift_norm);
    const Lanes reach = step * (norm + ridge);
    tally.gain += where(steps, dual_term(next) - dual_term(beta) - (0.5F * norm * step * step));
    tally.steps += where(steps, one);
    tally.squared_steps += reach * reach;
  }
  return tally;
}

}  // namespace widemargin::primal
