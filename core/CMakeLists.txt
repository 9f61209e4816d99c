find_package(Eigen3 REQUIRED NO_MODULE)

# Nearly all of a fit's time is spent in these. The rest is compiled for size.
set(hot_sources
    src/dual/problem.cpp
    src/dual/selection.cpp
    src/dual/smo.cpp
    src/kernel/evaluator.cpp
    src/kernel/frame.cpp
    src/kernel/lattice.cpp
    src/kernel/panel.cpp
    src/kernel/points.cpp
    src/kernel/row_cache.cpp
    src/kernel/tiles.cpp
    src/prediction/hyperplanes.cpp
    src/prediction/scores.cpp
    src/primal/losses.cpp
    src/primal/products.cpp
    src/primal/sweep.cpp
    src/support/cholesky.cpp
    src/support/dense.cpp
    src/training/statistics.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(widemargin_core STATIC ${sources})
target_include_directories(widemargin_core PUBLIC include PRIVATE src)
target_link_libraries(widemargin_core PRIVATE Eigen3::Eigen)

if(EMSCRIPTEN)
  # The loops that matter are written in vectors, and engines unroll small ones themselves. The usual vectorising,
  # and inlining around the loops, would add 10 kB, gzipped, and no speed.
  set(hot_options -O2 -fno-vectorize -fno-slp-vectorize -mllvm=-unroll-runtime=false -mllvm=-inline-threshold=10 -mllvm=-inlinehint-threshold=100)
  set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "${hot_options}")
endif()
