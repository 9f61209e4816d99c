// Small helpers for numbers, indices and invariants.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace widemargin {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The largest relative error of one rounding.
template <class T>
inline constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;

/// A broken invariant is a fault of ours. It traps, which the library reports as `internal`.
inline void require(bool holds) {
  if (!holds) __builtin_trap();
}

constexpr double square(double value) { return value * value; }

constexpr int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

/// A container's size as an `int`, the type of every row, point and variable number.
constexpr int count(const auto& container) { return static_cast<int>(container.size()); }

/// first, first + 1, … (`length` of them).
inline std::vector<int> sequence(int length, int first = 0) {
  std::vector<int> numbers(length);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// values[places[0]], values[places[1]] …
template <class Values>
auto picked(const Values& values, std::span<const int> places) {
  std::vector<typename Values::value_type> kept(places.size());
  for (int k = 0; k < count(places); ++k) kept[k] = values[places[k]];
  return kept;
}

std::vector<int> nonzero_places(const auto& values) {
  std::vector<int> places = sequence(count(values));
  std::erase_if(places, [&values](int place) { return values[place] == 0; });
  return places;
}

/// The fractional part of a number times the golden ratio: even over [0, 1) in any run, and with no period.
constexpr double golden_fraction(int number) {
  return static_cast<std::uint32_t>(number) * 2654435769U * 0x1p-32;
}

/// `wanted` of the items, or all: one from each of that many runs.
inline std::vector<int> sample_of(std::span<const int> items, int wanted) {
  std::vector<int> sample(std::min(wanted, count(items)));
  for (int s = 0; s < count(sample); ++s)
    sample[s] = items[static_cast<int>((s + golden_fraction(s)) * count(items) / count(sample))];
  return sample;
}

/// Reorders at a stride of the golden ratio, so that any run of the items is a fair sample of them all.
template <class T>
void interleave(std::vector<T>& items) {
  const std::vector<T> given = items;
  const int size = count(items);
  int stride = static_cast<int>(0.618 * size);
  while (std::gcd(stride, size) > 1) ++stride;
  for (int k = 0, at = 0; k < size; ++k, at = (at + stride) % size) items[k] = given[at];
}

/// 0, 1, 2 … in a random order: Fisher and Yates's shuffle, inside out, with Knuth's congruential generator.
inline void fill_shuffled(std::vector<int>& numbers, std::uint64_t state) {
  for (int k = 0; k < count(numbers); ++k) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    const auto other = static_cast<int>(((state >> 32U) * (k + 1)) >> 32U);
    numbers[k] = numbers[other];
    numbers[other] = k;
  }
}

/// sum += value, while `lost` gathers what rounding drops (Knuth's two-sum).
constexpr void add_exactly(double& sum, double& lost, double value) {
  const double next = sum + value;
  const double taken = next - sum;
  lost += (sum - (next - taken)) + (value - taken);
  sum = next;
}

}  // namespace widemargin
