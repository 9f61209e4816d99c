// Prints problems and the native build's decision values, a JSON object a line, for agreement.test.ts.
#include <array>
#include <iostream>
#include <vector>

#include "problems.h"

using namespace widemargin;
using namespace widemargin::test;

namespace {

void print(const char* key, const std::vector<double>& values) {
  std::cout << '"' << key << "\":[";
  for (std::size_t k = 0; k < values.size(); ++k) std::cout << (k == 0 ? "" : ",") << values[k];
  std::cout << "],";
}

}  // namespace

int main() {
  constexpr std::array estimator_names{"SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"};
  constexpr std::array kernel_names{"linear", "poly", "rbf", "sigmoid"};
  std::cout.precision(17);
  for (const Formulation formulation : formulations) {
    for (const KernelName kernel : kernels) {
      for (const int rows : {40, 400}) {
        const TrainingSpec spec = clouds(formulation, kernel, {.rows = rows, .apart = 1.2}, rows);
        std::cout << '{';
        print("data", spec.X.values);
        print("y", spec.targets);
        print("f", Predictor::of(model_of(spec, train(spec)))->decision_values(spec.X));
        std::cout << R"("estimator":")" << estimator_names.at(static_cast<int>(formulation))
                  << R"(","columns":)" << spec.X.columns << R"(,"options":{"kernel":")"
                  << kernel_names.at(static_cast<int>(kernel)) << R"(","gamma":)" << spec.kernel.gamma
                  << R"(,"coef0":)" << spec.kernel.coef0 << "}}\n";
      }
    }
  }
}
