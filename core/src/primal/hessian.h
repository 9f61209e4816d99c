// H = R + Σ c φφᵀ over some examples, as a Cholesky factor, which is indifferent to the columns' scales.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "primal/features.h"
#include "primal/losses.h"
#include "support/cholesky.h"
#include "support/context.h"
#include "support/dense.h"

namespace widemargin::primal {

class Hessian {
 public:
  Hessian(const Context& context, Features& features) : context_(&context), features_(&features) {}

  /// That of a factor over this many examples.
  [[nodiscard]] double work(double examples) const {
    const double width = features_->width();
    const double per_column = 3 + (width * (whitened_ ? 0.3 : 0.1 * features_->density()));
    return features_->work(examples) + (width * ((examples * per_column) + (0.07 * width * (width + 100))));
  }

  /// Free intercepts get `least_curvature` in place of R.
  Task factor(const Curved& curved, double least_curvature) {
    Budget& budget = context_->budget;
    const Gram* gram = whitened_ ? nullptr : features_->gram();
    const int width = features_->width();
    context_->paths.record(Path::factorisation);
    factor_ = {};
    is_sound_ = true;
    co_await sum(curved);
    for (int j = 0; j < width && !budget.expired(); ++j) {
      std::vector<double> column = std::move(sum_[j]);
      column.resize(j + 1);
      const bool is_free = j >= features_->penalised();
      if (gram != nullptr && !is_free) {
        add_scaled(column, 1, gram->columns[j]);
      } else {
        column[j] += is_free ? least_curvature : 1;
      }
      // Beside huge columns R is lost in rounding, and no longer keeps the matrix definite.
      const double diagonal = column[j] *= 1 + (64 * roundoff<double> * std::sqrt(width));
      if (!factor_.append(std::move(column), gram != nullptr ? Cholesky::resolution * diagonal : 0)) {
        if (gram != nullptr) {
          context_->paths.record(Path::whitening);
          whitened_ = true;
          co_await factor(curved, least_curvature);
          co_return;
        }
        is_sound_ = false;
        std::vector<double> alone(j + 1);
        alone[j] = diagonal;
        factor_.append(std::move(alone));
      }
      co_await budget.spend(0.2 * j * (j + 30));
    }
  }

  [[nodiscard]] bool empty() const { return factor_.size() < features_->width(); }
  /// Whether rounding spared every pivot. A column that it did not has only its diagonal.
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  /// g ← H⁻¹g.
  void solve(std::span<double> g) const {
    if (whitened_) features_->gram()->factor.forward(g);
    factor_.solve(g);
    if (whitened_) features_->gram()->factor.backward(g);
  }

 private:
  /// Outer products are added this many at a time, and this much of each stays in the fastest cache
  /// meanwhile.
  static constexpr int batch = 24;
  static constexpr int stretch = 240;

  /// Adds c × row rowᵀ, down to the diagonal and on to a multiple of four.
  void add_outer_products(const double* rows, std::span<const double> curvatures) {
    const int stride = count(sum_.back());
    std::array<const double*, batch> used;
    std::array<double, batch> factors;
    for (int first = 0; first < stride; first += stretch) {
      for (int j = first; j < count(sum_); ++j) {
        std::size_t filled = 0;
        const double* row = rows;
        for (const double curvature : curvatures) {
          used[filled] = row + first;
          factors[filled] = curvature * row[j];
          filled += static_cast<int>(row[j] != 0);
          row += stride;
        }
        const std::span part = std::span(sum_[j]).subspan(first, std::min(stretch, count(sum_[j]) - first));
        if (filled > 0) add_rows({used.data(), filled}, factors.data(), part);
      }
    }
  }

  Task sum(const Curved& curved) {
    const int width = features_->width();
    const int stride = round_up(width, 4);
    sum_.clear();
    for (int j = 0; j < width; ++j) sum_.emplace_back(round_up(j + 1, 4));
    std::vector<double> rows(batch * stride);
    const double batch_work = work(batch) - work(0);
    for (int begin = 0; begin < count(curved.examples) && !context_->budget.expired(); begin += batch) {
      const int size = std::min(batch, count(curved.examples) - begin);
      Features::Pass pass{std::span(curved.examples).subspan(begin, size)};
      pass.visit = [&](int first, int loaded) {
        for (int k = 0; k < loaded; ++k) {
          const std::span row = std::span(rows).subspan((first + k) * stride, width);
          features_->write(k, row);
          if (whitened_) features_->gram()->factor.forward(row);
        }
      };
      co_await features_->run(std::move(pass), context_->budget);
      add_outer_products(rows.data(), std::span(curved.curvatures).subspan(begin, size));
      context_->budget.charge(batch_work);
    }
  }

  const Context* context_;
  Features* features_;
  /// Whether the sum is over features in which R = I. That trebles its cost, but φφᵀ squares R's condition.
  bool whitened_ = false;
  bool is_sound_ = false;
  Cholesky factor_;
  /// Σ c φφᵀ by columns, until the factor takes them.
  std::vector<std::vector<double>> sum_;
};

}  // namespace widemargin::primal
