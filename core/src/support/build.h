// What the module that is being built is for.
#pragma once

namespace widemargin {

/// False in the module of `widemargin/predict`. It leaves out paths that only training takes, where the
/// linker cannot see that they are unused. It must never change a result.
#ifdef WIDEMARGIN_PREDICT_ONLY
inline constexpr bool can_train = false;
#else
inline constexpr bool can_train = true;
#endif

}  // namespace widemargin
