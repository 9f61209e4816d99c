find_package(Eigen3 REQUIRED NO_MODULE)

# Nearly all of a fit's time is spent in these. The rest is compiled for size.
set(hot_sources
    src/kernel/dear_rows.cpp
    src/kernel/evaluator.cpp
    src/kernel/frame.cpp
    src/kernel/indicator_tiles.cpp
    src/kernel/integer_tiles.cpp
    src/kernel/lattice.cpp
    src/kernel/panel.cpp
    src/kernel/points.cpp
    src/kernel/row_cache.cpp
    src/linear/losses.cpp
    src/linear/products.cpp
    src/linear/sweep.cpp
    src/prediction/hyperplanes.cpp
    src/prediction/scores.cpp
    src/prediction/screen.cpp
    src/prediction/sparse_weights.cpp
    src/reduced/feature_row.cpp
    src/solver/proximal_newton.cpp
    src/solver/smo.cpp
    src/solver/problem.cpp
    src/solver/selection.cpp
    src/solver/weight_space.cpp
    src/support/cholesky.cpp
    src/support/dense.cpp
    src/support/order.cpp
    src/training/statistics.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(widemargin_core STATIC ${sources})
target_include_directories(widemargin_core PUBLIC include PRIVATE src)
target_link_libraries(widemargin_core PRIVATE Eigen3::Eigen)

if(EMSCRIPTEN)
  # Engines unroll small loops themselves. The usual inlining around the loops would add 6 kB, gzipped, and no speed.
  set(hot_options -O2 -fno-slp-vectorize -mllvm=-unroll-runtime=false -mllvm=-inline-threshold=10 -mllvm=-inlinehint-threshold=100)
  set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "${hot_options}")
endif()
