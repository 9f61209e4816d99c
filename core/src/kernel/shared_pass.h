// Sharing a pass over rows with other threads, each of which holds the same space.
//
// The fit works through a pass's pieces from the first, and its helpers from the last, until they meet. The
// fit never waits: whatever has not arrived when its turn comes, it computes itself. So a helper may join
// late, be slow or die, and changes nothing but the time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernel/panel.h"
#include "kernel/space.h"
#include "support/task.h"
#include "widemargin/helper_link.h"

namespace widemargin {

/// What a pass gives for each row: the expansion's sum, or the kernel's value at each of its points.
enum class PassKind : std::uint8_t { sums, values };

/// Members of a space against an expansion. A piece of it has the same bits whoever computes it.
struct Pass {
  PassKind kind = PassKind::sums;
  bool precise = false;
  Expansion terms;
  std::vector<int> rows;
  /// How many rows each piece has, but for the last.
  int piece_rows = 0;
  /// `any` computes as prediction will.
  Queries queries = Queries::members;
};

/// Computes rows of one pass, whose results last until the next call.
struct PassWork {
  std::function<std::span<const std::byte>(std::span<const int> rows)> compute;
  /// The work of one row.
  double cost = 0;
};

/// Takes the results of `size` rows, from place `first` in the pass. Pieces come once each, in any order.
using Receiver = std::function<void(int first, int size, const void* results)>;

/// Runs a pass in slices, with the budget's helpers if it has any, and sets `pass.piece_rows` to a multiple
/// of what it was. Once time is up, a pass that `may_stop` is sure of its first piece only.
Task run_pass(const Space& space, Pass& pass, Receiver receive, bool may_stop, Budget& budget);

/// One thread's part in sharing.
class PassSharing final : public HelperLink {
 public:
  /// The space in which a helper computes.
  void work_in(const Space& space) { space_ = &space; }
  [[nodiscard]] int helpers() const { return helpers_; }

  void set_helpers(int helpers) override { helpers_ = helpers; }
  [[nodiscard]] int offer_number() const override { return offer_ != nullptr ? offers_ : 0; }
  [[nodiscard]] std::vector<double> offer() const override;
  bool accept(int number, int piece, const void* results) override;
  void take_up(std::span<const double> offer) override;
  std::vector<double> compute(int piece) override;

 private:
  friend Task run_pass(const Space& space, Pass& pass, Receiver receive, bool may_stop, Budget& budget);

  int helpers_ = 0;
  int offers_ = 0;
  const Pass* offer_ = nullptr;
  Receiver receive_;
  std::vector<std::uint8_t> received_;

  const Space* space_ = nullptr;
  Pass taken_;
  PassWork work_;
};

}  // namespace widemargin
