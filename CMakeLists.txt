cmake_minimum_required(VERSION 3.25)
project(freshet VERSION 1.0.0 DESCRIPTION "Word and article vectors from a stream of Wikipedia" LANGUAGES CXX)

option(FRESHET_BUILD_PROGRAM "Build the freshet program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_WERROR "Treat warnings as errors" OFF)
set(FRESHET_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=")

include(cmake/Layers.cmake)

add_subdirectory(operators)
add_subdirectory(engine)
if(FRESHET_BUILD_PROGRAM)
  add_subdirectory(pipelines)
endif()
if(FRESHET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
