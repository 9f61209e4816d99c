// An array that starts on a cache line. The allocator promises only 8 bytes, and a vector that straddles two
// lines takes twice as long to load.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace widemargin {

template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// Its values are not set.
  explicit Buffer(std::size_t size) : Buffer(new T[size + spare]) {}
  [[gnu::always_inline]] Buffer(std::size_t size, T value) : Buffer(size) { std::fill_n(data_, size, value); }
  /// Empty if there is no memory for it.
  Buffer(std::size_t size, std::nothrow_t tag) : Buffer(new (tag) T[size + spare]) {}

  [[nodiscard]] bool empty() const { return data_ == nullptr; }
  [[nodiscard]] T* data() const { return data_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  static constexpr std::size_t line_bytes = 64;
  static constexpr std::size_t spare = line_bytes / sizeof(T);

  explicit Buffer(T* storage)
      : storage_(storage),
        data_(storage + (-reinterpret_cast<std::uintptr_t>(storage) % line_bytes / sizeof(T))) {}

  std::unique_ptr<T[]> storage_;
  T* data_ = nullptr;
};

}  // namespace widemargin
