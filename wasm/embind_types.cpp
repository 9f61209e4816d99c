// The few basic types that cross the boundary, in place of Embind's own list. That one brings strings, big
// integers and type information, which are 2 kB of each bundle.
#include <emscripten/bind.h>

#include <cstring>
#include <limits>

namespace emscripten::internal {
namespace {

template <class T>
void register_integer() {
  _embind_register_integer(TypeID<T>::get(), "", sizeof(T), std::numeric_limits<T>::min(),
                           std::numeric_limits<T>::max());
}

/// Places in the glue's list of typed arrays.
enum TypedArray : std::uint8_t { int32 = 4, float32 = 6, float64 = 7 };

EMSCRIPTEN_BINDINGS(basic_types) {
  _embind_register_void(TypeID<void>::get(), "void");
  _embind_register_bool(TypeID<bool>::get(), "", true, false);
  register_integer<int>();
  register_integer<unsigned>();
  register_integer<std::size_t>();
  _embind_register_float(TypeID<double>::get(), "", sizeof(double));
  _embind_register_emval(TypeID<val>::get());
  _embind_register_memory_view(TypeID<memory_view<int>>::get(), int32, "");
  _embind_register_memory_view(TypeID<memory_view<float>>::get(), float32, "");
  _embind_register_memory_view(TypeID<memory_view<double>>::get(), float64, "");
}

}  // namespace

/// Only threads that share a heap would register bindings again.
void _embind_register_bindings(InitFunc* /*bindings*/) {}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the glue calls it by this name, for a type that is not above.
extern "C" char* __getTypeName(TYPEID /*type*/) { return strdup("unlisted"); }

}  // namespace emscripten::internal
