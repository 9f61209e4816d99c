#include "dual/smo.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "support/numbers.h"

namespace widemargin {
namespace {

using simd::lanes;
using simd::load;
using simd::splat;
using simd::Vector;

/// A tag writes a variable's number into the low bits of its score, so that one min or max finds both. The
/// tag of a variable that cannot move makes its score NaN, which min and max pass over.
template <class T>
struct Tags {
  using Integer = simd::Types<T>::Integer;
  using Bits = simd::Bits<T>;

  static constexpr Integer mask = (1 << Smo<T>::index_bits) - 1;
  static constexpr T blocked = std::numeric_limits<T>::quiet_NaN();

  static T of(int v, bool can_move) {
    return std::bit_cast<T>(v | (std::bit_cast<Integer>(blocked) & (static_cast<Integer>(can_move) - 1)));
  }

  static Vector<T> apply(const T* tags, Vector<T> scores) {
    return std::bit_cast<Vector<T>>((std::bit_cast<Bits>(scores) & ~mask) | std::bit_cast<Bits>(load(tags)));
  }

  static int number(T score) { return static_cast<int>(std::bit_cast<Integer>(score) & mask); }
};

}  // namespace

template <class T>
Smo<T>::Smo(Problem& problem, const Space& space, SetRows<T>& rows)
    : problem_(&problem), rows_(&rows), gradient_(rows.width(), 0), half_diagonal_(rows.width(), 0) {
  // A gradient this many gaps from the bias plays no part, and its square still fits in single precision.
  constexpr double farthest = 1e9;
  require(problem.size() <= 1 << index_bits);
  const Survey survey = problem.survey();
  unit_ = survey.gap() > 0 ? survey.gap() : 1;
  double least_diagonal = infinity;
  for (int group = 0; group < problem.group_count(); ++group) {
    rise_tags_[group] = Buffer<T>(rows.width(), Tags<T>::blocked);
    fall_tags_[group] = Buffer<T>(rows.width(), Tags<T>::blocked);
    const double bias = survey.groups[group].middle();
    for (int v = problem.begin(group); v < problem.end(group); ++v) {
      gradient_[v] = static_cast<T>(std::clamp((problem.gradient[v] - bias) / unit_, -farthest, farthest));
      const double half = space.frame().diagonal(space.points(), problem.points[v]) / 2;
      half_diagonal_[v] = static_cast<T>(half);
      if (half != 0) least_diagonal = std::min(least_diagonal, std::abs(half));
      mark_bounds(v);
    }
  }
  // LIBSVM's τ: a slope² over it must not overflow.
  constexpr double smallest = sizeof(T) == sizeof(float) ? 1e-15 : 1e-200;
  least_curvature_ =
      static_cast<T>(std::max(smallest, least_diagonal < infinity ? least_diagonal * roundoff<T> : 0));
  find_riser();
}

template <class T>
[[gnu::noinline]] void Smo<T>::find_riser() {
  update(0, half_diagonal_.data(), half_diagonal_.data());
}

template <class T>
void Smo<T>::mark_bounds(int v) {
  const int group = problem_->group_of(v);
  rise_tags_[group][v] = Tags<T>::of(v, problem_->can_rise(v));
  fall_tags_[group][v] = Tags<T>::of(v, problem_->can_fall(v));
}

template <class T>
void Smo<T>::update(T change, const T* row_i, const T* row_j) {
  constexpr T none = std::numeric_limits<T>::max();
  group_ = problem_->group_count() - 1 - group_;
  T* gradient = gradient_.data();
  const T* tags = rise_tags_[group_].data();
  std::array lowest{splat(none), splat(none)};
  for (int first = 0, width = rows_->width(); first < width; first += 2 * lanes<T>) {
    for (int half = 0; half < 2; ++half) {
      const int v = first + (half * lanes<T>);
      const Vector<T> g = load(gradient + v) + ((load(row_i + v) - load(row_j + v)) * change);
      simd::store(gradient + v, g);
      lowest[half] = simd::min(lowest[half], Tags<T>::apply(tags + v, g));
    }
  }
  const T best = simd::lowest(simd::min(lowest[0], lowest[1]));
  riser_ = best < none ? Tags<T>::number(best) : -1;
}

template <class T>
int Smo<T>::best_partner(int i, const T* row_i, T target) const {
  // Above every tagged zero.
  constexpr T none = std::numeric_limits<T>::min();
  const T* gradient = gradient_.data();
  const T* tags = fall_tags_[group_].data();
  const T* half_diagonal = half_diagonal_.data();
  const T own_gradient = gradient[i];
  const Vector<T> own_half = splat(half_diagonal[i]);
  const Vector<T> least = splat(least_curvature_);
  std::array highest{splat(none), splat(none)};
  const int begin = problem_->begin(group_) & -(2 * lanes<T>);
  for (int first = begin, end = problem_->end(group_); first < end; first += 2 * lanes<T>) {
    for (int half = 0; half < 2; ++half) {
      const int v = first + (half * lanes<T>);
      const Vector<T> rise = load(gradient + v) - own_gradient;
      const auto slope = std::bit_cast<Vector<T>>(std::bit_cast<simd::Bits<T>>(rise) & (rise > target));
      const Vector<T> curvature = simd::max(load(half_diagonal + v) + own_half - load(row_i + v), least);
      highest[half] = simd::max(highest[half], Tags<T>::apply(tags + v, slope * slope / curvature));
    }
  }
  const T best = simd::highest(simd::max(highest[0], highest[1]));
  return best > none ? Tags<T>::number(best) : -1;
}

template <class T>
[[gnu::flatten, gnu::noinline]] bool Smo<T>::step(double target) {
  Problem& problem = *problem_;
  for (int turn = 0; turn < problem.group_count(); ++turn) {
    if (turn > 0) find_riser();
    const int i = riser_;
    if (i < 0) continue;
    const T* row_i = (*rows_)[i];
    const int j = best_partner(i, row_i, static_cast<T>(target / unit_));
    if (j < 0) continue;

    const T* row_j = (*rows_)[j];
    const double slope = (static_cast<double>(gradient_[j]) - gradient_[i]) * unit_;
    const double curvature =
        (static_cast<double>(row_i[i]) - row_i[j]) + (static_cast<double>(row_j[j]) - row_i[j]);
    const double unclipped = slope / std::max<double>(curvature, least_curvature_);
    const double change = std::min({unclipped, problem.room(i, 1), problem.room(j, -1)});
    problem.shift(i, change);
    problem.shift(j, -change);
    mark_bounds(i);
    mark_bounds(j);
    last_pair_ = {i, j};
    update(static_cast<T>(change / unit_), row_i, row_j);
    return true;
  }
  return false;
}

template class Smo<float>;
template class Smo<double>;

}  // namespace widemargin
