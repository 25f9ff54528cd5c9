cmake_minimum_required(VERSION 3.25)
project(freshet VERSION 1.0.0 DESCRIPTION "Word and article vectors from a stream of Wikipedia" LANGUAGES CXX)

option(FRESHET_BUILD_PROGRAM "Build the freshet program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_WERROR "Treat warnings as errors" OFF)
option(FRESHET_UNITY_BUILD "Compile each folder of engine/ and pipelines/ as one unit" OFF)
set(FRESHET_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=")

include(cmake/Layers.cmake)

add_subdirectory(operators)
# Unless they are inlined and their sums stay in registers, the kernels are too slow to test. Reads and writes of memory
# are still checked.
target_compile_options(freshet_operators PRIVATE $<$<CONFIG:Sanitize>:-O2>)
set_source_files_properties(operators/vectors/kernels.cpp TARGET_DIRECTORY freshet_operators PROPERTIES COMPILE_OPTIONS
  "$<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope;-fno-sanitize=alignment,null,object-size,pointer-overflow>")
add_subdirectory(engine)
freshet_unite_folders(engine)
include(cmake/Library.cmake)
if(FRESHET_BUILD_PROGRAM)
  add_subdirectory(pipelines)
  freshet_unite_folders(pipelines)
endif()
if(FRESHET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
