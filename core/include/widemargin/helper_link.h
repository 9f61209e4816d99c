// What a host needs to share the long passes of one fit among threads. See `kernel/shared_pass.h`.
//
// Each helper has a `Trainer` of the same rows, with no pairs to fit, that has run to its end. The host
// carries offers from the fit to its helpers, and pieces back. Both are opaque, but for the first number of
// an offer, which counts its pieces.
#pragma once

#include <span>
#include <vector>

namespace widemargin {

class HelperLink {
 public:
  // The side of the fit, between slices of work.
  virtual void set_helpers(int helpers) = 0;
  /// Offers are numbered from 1. It is 0 while there is none.
  [[nodiscard]] virtual int offer_number() const = 0;
  [[nodiscard]] virtual std::vector<double> offer() const = 0;
  /// Takes a piece, unless it comes too late, and says whether it did.
  virtual bool accept(int number, int piece, const void* results) = 0;

  // The side of a helper.
  virtual void take_up(std::span<const double> offer) = 0;
  virtual std::vector<double> compute(int piece) = 0;

 protected:
  ~HelperLink() = default;
};

}  // namespace widemargin
