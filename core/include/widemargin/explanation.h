// Exact Shapley values of f. Columns are grouped into players, and a player that is absent takes its values
// from a background row. Nothing here allocates, so its WebAssembly module needs no runtime.
#pragma once

namespace widemargin {

/// A view of CSR rows with ascending indices, or of dense rows, which have no `indices`.
struct RowsView {
  const double* values;
  const int* indptr;
  const int* indices;
  int count;
};

/// effects[player of c] += scale × wᶜ xᶜ over all the rows. A linear f's effects are w·(x − background mean).
void add_linear_effects(const RowsView& rows, const double* w, const int* player_of, double scale,
                        double* effects);

struct RbfGame {
  const RowsView* rows;
  const RowsView* background;
  const RowsView* support_vectors;
  /// For each column: the factor of its scaling, and its player.
  const double* factor;
  const int* player_of;
  /// Even. A player may have no column.
  int players;
  /// `rbf_scratch_size` zeros at first, and then left as it is.
  double* scratch;
  /// For each row, a sum for each player.
  double* effects;
};

int rbf_scratch_size(int background_rows, int players);
/// Adds the effects on coef × exp(−γ‖x − support vector‖²), against each background row in turn.
void add_rbf_effects(const RbfGame& game, int support_vector, double coef, double gamma);

}  // namespace widemargin
