// Built for size, std::vector clears its elements one at a time, which takes longer than copying a large X.
// This is built for speed.
#pragma once

#include <cstddef>
#include <vector>

namespace widemargin::js {

template <class T>
void resize(std::vector<T>& values, std::size_t size);

}  // namespace widemargin::js
