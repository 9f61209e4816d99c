# With Emscripten this builds the WebAssembly module. Natively it builds the core's tests.
cmake_minimum_required(VERSION 3.24)
project(widemargin LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(WIDEMARGIN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

# No fused multiply-add, so that the same input gives the same bits everywhere.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers -Wno-unknown-pragmas)
if(WIDEMARGIN_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(EMSCRIPTEN)
  # Eigen finds its vector code through the SSE headers.
  add_compile_options(-msimd128 -msse4.2 -fno-exceptions -fno-rtti -flto -Oz -DNDEBUG)
  # These let the linker drop virtual functions that no binding reaches.
  add_compile_options(-fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination)
endif()

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  add_subdirectory(tests/core)
endif()
