# What every module is made of. Linking drops whatever a module does not register.
add_library(common OBJECT embind_types.cpp bindings.cpp conversions.cpp failures.cpp)
target_include_directories(common PUBLIC ../core/include)
target_link_libraries(common PUBLIC -lembind.js -lemval.js)
target_compile_definitions(common PUBLIC EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

set_source_files_properties(vectors.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,predict>>:-O2>)
foreach(module kernel linear)
  add_executable(${module} ${module}_module.cpp vectors.cpp)
  # With exports.js, Emscripten leaves the names of imports and exports as they are. So the kernel module's glue
  # serves the linear module too, which asks for less, and a program carries one copy.
  target_link_libraries(${module} PRIVATE common widemargin_core -lexports.js)
endforeach()

# The module of widemargin/predict compiles its part of the core again, with even its loops made for size.
file(GLOB core_sources CONFIGURE_DEPENDS ../core/src/kernel/*.cpp ../core/src/prediction/*.cpp ../core/src/support/*.cpp)
set(loops ${core_sources})
list(FILTER loops INCLUDE REGEX "/(dense|evaluator|frame|hyperplanes|panel|points|tiles)\\.cpp$")
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS -Os)
add_library(small_core STATIC ${core_sources})
target_compile_definitions(small_core PRIVATE WIDEMARGIN_PREDICT_ONLY)
target_include_directories(small_core PRIVATE ../core/include ../core/src)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(small_core PRIVATE Eigen3::Eigen)

add_executable(predict predict_module.cpp vectors.cpp)
target_link_libraries(predict PRIVATE common small_core)

# The glue needs no eval, no file system and no URL, so it runs unchanged in pages, workers and Node.
target_link_options(
  common
  INTERFACE
  -Oz
  -flto
  -sMALLOC=emmalloc
  -msimd128
  -fno-exceptions
  -sMODULARIZE
  -sEXPORT_ES6
  -sENVIRONMENT=web,worker
  -sDYNAMIC_EXECUTION=0
  -sEMBIND_AOT
  -sALLOW_MEMORY_GROWTH
  -sMAXIMUM_MEMORY=4GB
  # Made before the instance, since the minimal runtime would not report an instance that found no memory.
  -sIMPORTED_MEMORY
  -sEXPORTED_RUNTIME_METHODS=wasmMemory
  -sINITIAL_MEMORY=3MB
  -sSTACK_SIZE=512KB
  -sFILESYSTEM=0
  # This runtime loads nothing itself, and the second flag has it take a module that is already compiled.
  -sMINIMAL_RUNTIME
  -sMINIMAL_RUNTIME_STREAMING_WASM_COMPILATION
  -sINCOMING_MODULE_JS_API=wasm)

# Closure shortens the glue by a seventh. Emscripten brings it, but on Arm it needs Java or Rosetta.
include(CheckLinkerFlag)
check_linker_flag(CXX "-Oz;--closure=1" HAS_CLOSURE)
target_link_options(common INTERFACE --closure=$<BOOL:${HAS_CLOSURE}>)

# As for the core's hot sources.
target_link_options(common INTERFACE -Wl,-mllvm=-unroll-runtime=false -Wl,-mllvm=-vectorize-loops=false -Wl,-mllvm=-inline-threshold=0)

# Laying the control flow out afresh, twice, saves over a hundredth of the size.
set(passes --flatten,--rereloop,-Oz,-Oz,--flatten,--rereloop,-Oz,-Oz)
target_link_options(predict PRIVATE -sBINARYEN_EXTRA_PASSES=${passes})
# An engine optimises whole functions, and a running call stays unoptimised. So a short first call is quick only
# if its loops stay in small functions, which Binaryen would merge into their one caller. A function of a few
# instructions is smaller merged into every caller.
set(inlining --one-caller-inline-max-function-size=40,--always-inline-max-function-size=6)
foreach(module kernel linear)
  target_link_options(${module} PRIVATE -sBINARYEN_EXTRA_PASSES=${inlining},${passes})
endforeach()

# The module of explain has no runtime: its one page of memory is its stack, and the library adds the rest.
add_executable(explain explain_module.cpp ../core/src/explanation/shapley.cpp)
set_target_properties(explain PROPERTIES SUFFIX .wasm)
target_include_directories(explain PRIVATE ../core/include ../core/src)
target_compile_options(explain PRIVATE -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)
target_compile_options(explain PRIVATE -fno-lto -fno-whole-program-vtables -fno-virtual-function-elimination)
target_link_options(explain PRIVATE -Oz -flto --no-entry -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=16KB -sINITIAL_MEMORY=64KB)
