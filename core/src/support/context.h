// What every solver works with.
#pragma once

#include "support/task.h"
#include "widemargin/paths.h"
#include "widemargin/tuning.h"

namespace widemargin {

struct Context {
  Budget& budget;
  const Tuning& tuning;
  PathCounts& paths;
};

}  // namespace widemargin
