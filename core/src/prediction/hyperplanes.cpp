// f = w·x + b for machines that are weight vectors. Each sum takes its terms in an order that zeros do not
// change, so dense and sparse rows give the same bits.
//
// A model with a far origin takes f = w·x′ + (b + w·s), as in `kernel/frame.h`, so that its rows keep their
// digits. Otherwise the scaling is folded into w and b, and rows are read as they come.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "kernel/frame.h"
#include "support/build.h"
#include "support/dense.h"
#include "support/simd.h"
#include "widemargin/prediction.h"

namespace widemargin {
namespace {

using Pair = simd::Vector<double>;

/// Reading rows as they come costs f at most about this many roundings of each weight. Pixels are within it.
constexpr double farthest_plain_origin = 256;
/// Dense rows go this many together, so that each weight is loaded once for all of them.
constexpr int group_rows = 4;

/// Some rows of a matrix, with their values in either precision.
template <class Value>
struct Rows {
  const Matrix* matrix;
  const Value* values;
  int first;
  int last;
};

/// w·x + b for each row. Each is four sums, over the columns by their remainder.
template <class Value, class Weight>
[[gnu::noinline]] void evaluate_one(Rows<Value> rows, const Weight* w, double constant, double* out) {
  const int columns = rows.matrix->columns;
  const int* indptr = rows.matrix->indptr.empty() ? nullptr : rows.matrix->indptr.data();
  const int* indices = rows.matrix->indices.data();
  for (int row = rows.first; row < rows.last; ++row) {
    std::array<double, 4> sums{};
    if (indptr == nullptr) {
      const Value* x = rows.values + (row * columns);
      Pair low{};
      Pair high{};
      int c = 0;
      for (; c + 4 <= columns; c += 4) {
        low += simd::load_pair(x + c) * simd::load_pair(w + c);
        high += simd::load_pair(x + c + 2) * simd::load_pair(w + c + 2);
      }
      sums = {low[0], low[1], high[0], high[1]};
      for (; c < columns; ++c) sums[c & 3] += static_cast<double>(x[c]) * w[c];
    } else {
      for (int entry = indptr[row]; entry < indptr[row + 1]; ++entry)
        sums[indices[entry] & 3] += static_cast<double>(rows.values[entry]) * w[indices[entry]];
    }
    *out++ = (sums[0] + sums[1]) + (sums[2] + sums[3]) + constant;
  }
}

/// w·x + b for twice `Pairs` neighbouring machines, whose weights for a column lie `stride` apart. With more
/// than one, the rows are dense and follow each other, and so do their `stride` results.
template <int Rows, int Pairs, class Weight>
void evaluate_tile(Row row, const Weight* w, int stride, const double* constants, double* out) {
  std::array<std::array<Pair, Pairs>, Rows> sums{};
  for (int entry = 0; entry < row.size; ++entry) {
    const Weight* weights = w + ((Rows > 1 ? entry : row.column(entry)) * stride);
#pragma GCC unroll 6
    for (int p = 0; p < Pairs; ++p) {
      const Pair pair = simd::load_pair(weights + (2 * p));
      for (int r = 0; r < Rows; ++r) sums[r][p] += row.values[(r * row.size) + entry] * pair;
    }
  }
  for (int r = 0; r < Rows; ++r) {
    for (int p = 0; p < Pairs; ++p)
      simd::store(out + (r * stride) + (2 * p), sums[r][p] + simd::load(constants + (2 * p)));
  }
}

/// Writes `stride` values for each row.
template <int Rows, class Weight>
[[gnu::noinline]] void evaluate_many(Row row, const Weight* w, int stride, const double* constants,
                                     double* out) {
  constexpr int tile = simd::tile<double>;
  int first = 0;
  for (; Rows == 1 && first + tile <= stride; first += tile)
    evaluate_tile<1, tile / 2>(row, w + first, stride, constants + first, out + first);
  for (; first < stride; first += 4)
    evaluate_tile<Rows, 2>(row, w + first, stride, constants + first, out + first);
}

bool has_far_origin(const Model& model) {
  const std::vector<double>& factor = model.scaling.factor;
  for (int c = 0; c < count(model.origin); ++c) {
    if (std::abs(model.origin[c] * (factor.empty() ? 1 : factor[c])) > farthest_plain_origin) return true;
  }
  return false;
}

/// Lays the machines' weights out column by column, so that an entry of x is read once for all of them.
template <class Weight>
std::vector<Weight> interleaved(std::vector<Expansion>& machines, std::vector<Weight> Expansion::* member,
                                int stride) {
  if (stride == 1) return std::move(machines[0].*member);
  constexpr int band = 64;
  const int columns = count(machines[0].*member);
  std::vector<Weight> table(static_cast<std::size_t>(columns) * stride);
  for (int first = 0; first < columns; first += band) {
    for (int machine = 0; machine < count(machines); ++machine) {
      const Weight* w = (machines[machine].*member).data();
      for (int c = first; c < std::min(first + band, columns); ++c) table[(c * stride) + machine] = w[c];
    }
  }
  return table;
}

class Hyperplanes final : public Predictor {
 public:
  explicit Hyperplanes(Model model)
      : Predictor(model), stride_(machine_count_ == 1 ? 1 : round_up(machine_count_, 4)) {
    const Scaling& scaling = model.scaling;
    if (has_far_origin(model)) frame_.emplace(model.kernel, scaling, model.origin, count(model.origin), true);
    // The module that only predicts does without the loops for single precision.
    bool single = can_train && !frame_ && scaling.factor.empty();
    for (const Expansion& machine : model.machines) single = single && !machine.single_weights.empty();
    intercepts_.resize(stride_);
    constants_.resize(stride_);
    for (int m = 0; m < machine_count_; ++m) {
      Expansion& machine = model.machines[m];
      std::vector<double>& w = machine.weights;
      if (!single) machine.widen_weights();
      if (!frame_ && !scaling.factor.empty()) {
        norms_.push_back(dot(w, w));
        for (int c = 0; c < count(w); ++c) w[c] *= scaling.factor[c];
        machine.intercept -= dot(w, scaling.center);
      }
      intercepts_[m] = machine.intercept;
      constants_[m] = machine.intercept + (frame_ ? frame_->at_origin(w) : 0);
    }
    if (single) singles_ = interleaved(model.machines, &Expansion::single_weights, stride_);
    doubles_ = interleaved(model.machines, &Expansion::weights, stride_);
  }

  void evaluate(Matrix X, const Visitor& visit) override {
    const int slice = std::min({rows_per_visit(), frame_ ? frame_->rows_per_slice(X) : X.rows, X.rows});
    Points points = frame_ ? frame_->prepare(X, slice) : Points{};
    std::vector<double> values((slice * machine_count_) + stride_);
    for (int first = 0; first < X.rows; first += slice) {
      const int size = std::min(slice, X.rows - first);
      if (frame_) {
        points.clear();
        frame_->place(X, first, first + size, points);
      }
      const Matrix& rows = frame_ ? points.matrix : X;
      const int from = frame_ ? 0 : first;
      if (!can_train || singles_.empty()) {
        evaluate_rows(rows, from, from + size, doubles_.data(), values.data());
      } else {
        evaluate_rows(rows, from, from + size, singles_.data(), values.data());
      }
      visit(std::span(values).first(size * machine_count_));
    }
  }

  [[nodiscard]] LinearForm linear_form(int machine) const override {
    if (frame_) return frame_->in_callers_units(weights_of(machine), intercepts_[machine]);
    return {weights_of(machine), intercepts_[machine]};
  }

  [[nodiscard]] double norm_squared(int machine) const override {
    if (!norms_.empty()) return norms_[machine];
    const std::vector<double> w = weights_of(machine);
    return dot(w, w);
  }

 private:
  template <class Weight>
  void evaluate_rows(const Matrix& X, int first, int last, const Weight* w, double* out) const {
    if (machine_count_ == 1) {
      if (X.singles.empty()) {
        evaluate_one(Rows<double>{&X, X.values.data(), first, last}, w, constants_[0], out);
      } else {
        evaluate_one(Rows<float>{&X, X.singles.data(), first, last}, w, constants_[0], out);
      }
      return;
    }
    RowReader read(X);
    if (can_train && X.indptr.empty()) {
      std::vector<double> padded(group_rows * stride_);
      for (; first + group_rows <= last; first += group_rows) {
        evaluate_many<group_rows>(read(first, group_rows), w, stride_, constants_.data(), padded.data());
        for (int r = 0; r < group_rows; ++r) out = std::copy_n(&padded[r * stride_], machine_count_, out);
      }
    }
    for (; first < last; ++first, out += machine_count_)
      evaluate_many<1>(read(first), w, stride_, constants_.data(), out);
  }

  [[nodiscard, gnu::noinline]] std::vector<double> weights_of(int machine) const {
    std::vector<double> w((doubles_.size() + singles_.size()) / stride_);
    for (int c = 0, at = machine; c < count(w); ++c, at += stride_)
      w[c] = singles_.empty() ? doubles_[at] : singles_[at];
    return w;
  }

  int stride_;
  std::optional<Frame> frame_;
  /// One of these holds the weights. The arithmetic is in double precision either way.
  std::vector<float> singles_;
  std::vector<double> doubles_;
  /// b, and f where x′ = 0.
  std::vector<double> intercepts_;
  std::vector<double> constants_;
  /// ‖w‖² before any scaling was folded in.
  std::vector<double> norms_;
};

}  // namespace

std::unique_ptr<Predictor> Predictor::of_hyperplanes(Model model) {
  add_weights(model);
  return std::make_unique<Hyperplanes>(std::move(model));
}

}  // namespace widemargin
