// The design matrix: the scaled training rows of a linear machine.
//
// A row is x′ + s, where x′ is stored and the shift s is the same for every row, so that centring leaves
// sparse rows sparse. The layout depends on the values alone, so every form of input gives the same bits.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "primal/features.h"
#include "support/context.h"
#include "widemargin/types.h"

namespace widemargin::primal {

/// The work of one row in a product.
inline double row_work(const Matrix& X) {
  return 8 + (X.indptr.empty() ? X.columns / 4.0 : static_cast<double>(X.indices.size()) / X.rows);
}

struct Design {
  Matrix stored;
  /// s, or nothing if it is zero.
  std::vector<double> shift;

  [[nodiscard]] int rows() const { return stored.rows; }
  /// The length of w: the columns, and the intercept.
  [[nodiscard]] int width() const { return stored.columns + 1; }
  [[nodiscard]] bool is_dense() const { return stored.indptr.empty(); }

  /// Keeps the `rows` of X, in `single` or double precision. `spare` is null, or X itself if that may be
  /// taken over, which saves a copy; the rows must then ascend.
  Task prepare(const Matrix& X, Matrix* spare, std::span<const int> rows, const Scaling& scaling, bool single,
               const Context& context);
  /// Some stored rows, column by column and sparsely. The intercept's column is empty.
  Task transpose(std::span<const int> rows, Matrix& out, Budget& budget) const;
  /// The mean of each column's squares.
  Task mean_squares(std::vector<double>& out, Budget& budget) const;
};

/// Rows as features, in double precision. Either precision of storage gives the same bits.
class RowFeatures final : public Features {
 public:
  /// A slice is read twice while it is in the processor's cache.
  static constexpr int most_slice_rows = 256;
  static constexpr double slice_work = 1 << 13;

  /// Each row of the design is an example, and the intercept is penalised.
  explicit RowFeatures(const Design& design) : RowFeatures(design.stored, {}, 0) {
    shift_ = design.shift;
    penalised_ = width_;
  }
  /// Example k is the row `rows[k]`, and the intercept is free. From `split` on, examples have a second one.
  RowFeatures(const Matrix& X, std::vector<int> rows, int split)
      : matrix_(&X), rows_(std::move(rows)), split_(split < count(rows_) ? split : 0) {
    penalised_ = X.columns;
    width_ = X.columns + (split_ > 0 ? 2 : 1);
    slice_ = std::min(most_slice_rows, round_up(1 + static_cast<int>(slice_work / row_work(X)), 2));
  }

  [[nodiscard]] double work(double examples) const override { return examples * row_work(*matrix_); }
  [[nodiscard]] double density() const override {
    return shift_.empty() ? matrix_->entries() / matrix_->rows / width_ : 1;
  }

 private:
  double load(std::span<const int> examples) override;
  void multiply(const double* x, double* products) const override;
  void add(int first, std::span<const double> coef, double* sum) const override;

  const Matrix* matrix_;
  std::vector<int> rows_;
  int split_;
  /// The rows of the loaded examples, and how many of those have the first intercept.
  std::span<const int> loaded_;
  int leading_ = 0;
  std::vector<int> mapped_;
};

}  // namespace widemargin::primal
