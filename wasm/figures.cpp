// Makes a module the one for the element's own script.
#include "../core/src/support/build.h"

const bool widemargin::serves_only_figures = true;
