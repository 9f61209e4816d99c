#include "vectors.h"

namespace widemargin::js {

template <class T>
void resize(std::vector<T>& values, std::size_t size) {
  values.resize(size);
}

template void resize(std::vector<double>&, std::size_t);
template void resize(std::vector<float>&, std::size_t);
template void resize(std::vector<int>&, std::size_t);

}  // namespace widemargin::js
