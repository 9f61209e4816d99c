// What the module that is being built is for.
#pragma once

#include <optional>
#include <type_traits>

namespace widemargin {

/// False in the module of `widemargin/predict`. It leaves out paths that only training takes, where the
/// linker cannot see that they are unused. It must never change a result.
#ifdef WIDEMARGIN_PREDICT_ONLY
inline constexpr bool can_train = false;
#else
inline constexpr bool can_train = true;
#endif

/// An optional that is always empty, and takes no code to make or destroy.
template <class T>
struct Absent {
  explicit constexpr operator bool() const { return false; }
  T* operator->() const { return nullptr; }
  void emplace(const auto&... /*arguments*/) {}
};

/// A quicker way to the same result, which the module that only predicts does without.
template <class T>
using Shortcut = std::conditional_t<can_train, std::optional<T>, Absent<T>>;

}  // namespace widemargin
