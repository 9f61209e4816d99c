#include "support/build.h"

namespace widemargin {

// The linker leaves this file out of a module that has its own answer.
const bool serves_only_figures = false;

}  // namespace widemargin
