// The module of `explain`. It takes only numbers and addresses, so it does without Embind, glue and a heap,
// which would be ten times its size. `src/explanation/exact.ts` lays out its memory.
#include "widemargin/explanation.h"

using widemargin::RbfGame;
using widemargin::RowsView;

extern "C" {

[[clang::export_name("addLinearEffects")]] void add_linear(const RowsView& rows, const double* w,
                                                           const int* player_of, double scale,
                                                           double* effects) {
  widemargin::add_linear_effects(rows, w, player_of, scale, effects);
}

[[clang::export_name("rbfScratchSize")]] int scratch_size(int background_rows, int players) {
  return widemargin::rbf_scratch_size(background_rows, players);
}

[[clang::export_name("addRbfEffects")]] void add_rbf(const RbfGame& game, int support_vector, double coef,
                                                     double gamma) {
  widemargin::add_rbf_effects(game, support_vector, coef, gamma);
}

}  // extern "C"
