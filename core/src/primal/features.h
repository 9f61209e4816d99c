// The functions that a primal method chooses from: f = x·φ for an example's features φ, with ‖w‖² = xᵀRx.
//
// φ ends in a 1, so x ends in the intercept. A free intercept has no part in R. Examples are numbered from 0.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "support/cholesky.h"
#include "support/dense.h"
#include "support/task.h"

namespace widemargin::primal {

class Losses;

/// R, where it is not the identity: its columns down to the diagonal, and its factor.
struct Gram {
  std::vector<std::vector<double>> columns;
  Cholesky factor;
};

class Features {
 public:
  virtual ~Features() = default;

  /// The length of x, and how much of it is penalised. The rest are free intercepts.
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int penalised() const { return penalised_; }
  [[nodiscard]] const Gram* gram() const { return gram_; }

  /// Whether some feature is far larger at this example than at the others.
  [[nodiscard]] bool stands_out(int example) const { return !outstanding_.empty() && outstanding_[example]; }

  /// Rx.
  [[nodiscard]] std::vector<double> penalise(std::span<const double> x) const {
    std::vector<double> product(width_);
    if (gram_ == nullptr) std::copy_n(x.begin(), penalised_, product.begin());
    for (int j = 0; gram_ != nullptr && j < penalised_; ++j) {
      add_scaled(product.data(), x[j], gram_->columns[j].data(), j);
      product[j] = dot(gram_->columns[j].data(), x.data(), j + 1);
    }
    return product;
  }

  /// gᵀR⁻¹g, over the penalised entries.
  [[nodiscard]] double dual_norm_squared(std::vector<double> g) const {
    if (gram_ != nullptr) gram_->factor.forward(g);
    return dot(g.data(), g.data(), penalised_);
  }

  /// Reads each example once, a few at a time, and leaves any part out that is empty.
  struct Pass {
    std::span<const int> examples;
    /// products[k] = x·φ.
    std::span<const double> x;
    double* products = nullptr;
    /// Hears of the next `size` products, and may then write their `coef`.
    std::function<void(int first, int size)> visit;
    /// sum = Σ coef[k] φ.
    const double* coef = nullptr;
    std::span<double> sum;
    /// Whether it ends early once time is up.
    bool may_stop = true;
  };

  Task run(Pass pass, Budget& budget) {
    std::vector<double> x(pass.x.begin(), pass.x.end());
    if (!x.empty()) x.back() += dot(shift_, x);
    std::ranges::fill(pass.sum, 0);
    for (int first = 0; first < count(pass.examples) && !(pass.may_stop && budget.expired());
         first += slice_) {
      const std::size_t size = std::min(slice_, count(pass.examples) - first);
      budget.charge(load(pass.examples.subspan(first, size)));
      if (!x.empty()) multiply(x.data(), pass.products + first);
      if (pass.visit) pass.visit(first, size);
      if (!pass.sum.empty()) add(0, {pass.coef + first, size}, pass.sum.data());
      co_await budget;
    }
    if (!pass.sum.empty()) add_scaled(pass.sum, pass.sum.back(), shift_);
    budget.charge(4.0 * width_);
  }

  /// Within a `visit`: out = the φ of its example k.
  void write(int k, std::span<double> out) const {
    std::ranges::fill(out, 0);
    std::ranges::copy(shift_, out.begin());
    add(k, std::array{1.0}, out.data());
  }

  /// The work of a pass over this many examples, whatever the caller's cache, which must change no result.
  [[nodiscard]] virtual double work(double examples) const = 0;
  /// The share of a typical φ that is not zero.
  [[nodiscard]] virtual double density() const { return 1; }
  /// What features in single precision may hide of the duality gap.
  [[nodiscard]] virtual double hidden_gap(std::span<const double> /*x*/, const Losses& /*losses*/) const {
    return 0;
  }
  /// Goes on in double precision, and says whether that is a change.
  virtual bool use_double() { return false; }

 protected:
  /// Makes these the examples of `multiply` and `add`, and gives the work of reading them.
  virtual double load(std::span<const int> examples) = 0;
  // Both leave the shift out.
  virtual void multiply(const double* x, double* products) const = 0;
  /// sum += Σ coef[k] φ, from the example `first` on.
  virtual void add(int first, std::span<const double> coef, double* sum) const = 0;

  int width_ = 0;
  int penalised_ = 0;
  /// How many examples a pass takes at a time. It is even.
  int slice_ = 0;
  const Gram* gram_ = nullptr;
  std::vector<bool> outstanding_;
  /// What is added to every φ, so that centred rows can stay sparse. It may be empty.
  std::span<const double> shift_;
};

}  // namespace widemargin::primal
