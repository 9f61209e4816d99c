// 128-bit vectors, the width of WebAssembly SIMD, through the vector extension of GCC and Clang.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace widemargin::simd {

template <class T>
struct Types {
  using Vector [[gnu::vector_size(16)]] = T;
  /// Of the same width as T.
  using Integer = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
};

template <class T>
using Vector = Types<T>::Vector;

template <class T>
using Bits = Vector<typename Types<T>::Integer>;

template <class T>
inline constexpr int lanes = 16 / sizeof(T);

/// Hot loops keep this many sums in registers. V8 loads a turn's operands all at once, so with more sums they
/// overflow the 15 registers of x86-64, and the loop runs at half the speed.
inline constexpr int tile_vectors = 6;

template <class T>
inline constexpr int tile = tile_vectors * lanes<T>;

template <class T>
inline Vector<T> load(const T* from) {
  Vector<T> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class T>
inline void store(T* to, Vector<T> vector) {
  std::memcpy(to, &vector, sizeof vector);
}

inline Vector<float> splat(float value) { return Vector<float>{value, value, value, value}; }
inline Vector<double> splat(double value) { return Vector<double>{value, value}; }

// Each is one instruction in this form, and gives `a` if either is NaN.
inline auto min(auto a, decltype(a) b) { return b < a ? b : a; }
inline auto max(auto a, decltype(a) b) { return a < b ? b : a; }
inline auto clamp(auto v, decltype(v) low, decltype(v) high) { return min(max(v, low), high); }

/// `v` in the lanes where `mask` is set, and 0 in the others.
template <class Mask, class V>
inline V where(Mask mask, V v) {
  return std::bit_cast<V>(mask & std::bit_cast<Mask>(v));
}

inline Vector<float> magnitude(Vector<float> v) { return where(Bits<float>{} + INT32_MAX, v); }
inline Vector<double> magnitude(Vector<double> v) { return where(Bits<double>{} + INT64_MAX, v); }

inline double lowest(Vector<double> v) { return min(v, __builtin_shufflevector(v, v, 1, 0))[0]; }
inline double highest(Vector<double> v) { return max(v, __builtin_shufflevector(v, v, 1, 0))[0]; }

inline float lowest(Vector<float> v) {
  v = min(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
  return min(v, __builtin_shufflevector(v, v, 1, 0, 3, 2))[0];
}

inline float highest(Vector<float> v) {
  v = max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
  return max(v, __builtin_shufflevector(v, v, 1, 0, 3, 2))[0];
}

/// The nearest integers to two small numbers, in lanes 0 and 2. Adding 1.5 × 2⁵² leaves them in the low bits.
inline Bits<float> to_integers(Vector<double> v) { return std::bit_cast<Bits<float>>(v + 0x1.8p52); }

template <class T>
inline Vector<T> product(Vector<T> v, T factor) {
  return v * factor;
}

/// Each lane holds two 16-bit integers, and gets the sum of their products with those of the `pair`.
inline Bits<float> product(Bits<float> a, std::int32_t pair) {
  const Bits<float> b = Bits<float>{} + pair;
#ifdef __wasm_simd128__
  using Shorts = Vector<std::int16_t>;
  return __builtin_wasm_dot_s_i32x4_i16x8(std::bit_cast<Shorts>(a), std::bit_cast<Shorts>(b));
#else
  return (((a << 16) >> 16) * ((b << 16) >> 16)) + ((a >> 16) * (b >> 16));
#endif
}

inline Vector<double> low_half(Vector<float> v) {
  return __builtin_convertvector(__builtin_shufflevector(v, v, 0, 1), Vector<double>);
}

inline Vector<double> high_half(Vector<float> v) {
  return low_half(__builtin_shufflevector(v, v, 2, 3, 2, 3));
}

using Singles = float __attribute__((vector_size(8)));

/// Two values, in double precision.
inline Vector<double> load_pair(const double* from) { return load(from); }

inline Vector<double> load_pair(const float* from) {
  Singles pair;
  std::memcpy(&pair, from, sizeof pair);
  return __builtin_convertvector(pair, Vector<double>);
}

inline void store_pair(double* to, Vector<double> pair) { store(to, pair); }

inline void store_pair(float* to, Vector<double> pair) {
  const Singles singles = __builtin_convertvector(pair, Singles);
  std::memcpy(to, &singles, sizeof singles);
}

/// totals[lane] += v[lane], in double precision.
inline void add_to(double* totals, Vector<double> v) { store(totals, load(totals) + v); }

inline void add_to(double* totals, Vector<float> v) {
  add_to(totals, low_half(v));
  add_to(totals + 2, high_half(v));
}

inline double sum(Vector<double> v) { return v[0] + v[1]; }
inline double sum(Vector<float> v) { return sum(low_half(v) + high_half(v)); }

/// Transposes a square of one vector's side. The strides are the distances between rows.
inline void transpose(const double* from, int from_stride, double* to, int to_stride) {
  const auto a = load(from);
  const auto b = load(from + from_stride);
  store(to, __builtin_shufflevector(a, b, 0, 2));
  store(to + to_stride, __builtin_shufflevector(a, b, 1, 3));
}

inline void transpose(const float* from, int from_stride, float* to, int to_stride) {
  const auto a = load(from);
  const auto b = load(from + from_stride);
  const auto c = load(from + (2 * from_stride));
  const auto d = load(from + (3 * from_stride));
  const auto ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const auto ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const auto cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const auto cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  store(to, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
  store(to + to_stride, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
  store(to + (2 * to_stride), __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
  store(to + (3 * to_stride), __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
}

}  // namespace widemargin::simd
