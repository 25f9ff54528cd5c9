find_package(Eigen3 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, and compile several times faster unoptimised.
add_compile_options(-O0)

# Each layer's *_test.cpp make one GoogleTest program, which runs in the root of the checkout.
foreach(layer operators engine pipelines)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  add_executable(${layer}_test ${sources})
  target_include_directories(${layer}_test PRIVATE .)
  target_link_libraries(${layer}_test PRIVATE freshet_${layer} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${layer}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endforeach()
target_link_libraries(operators_test PRIVATE Eigen3::Eigen)
target_link_libraries(engine_test PRIVATE bz2 z zstd)

# Each test_*.py drives the program, which it finds in $FRESHET. Those of release/ are steps of CI.
file(GLOB_RECURSE files CONFIGURE_DEPENDS test_*.py)
list(FILTER files EXCLUDE REGEX /tests/release/)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "FRESHET=$<TARGET_FILE:freshet>;FRESHET_SANITIZERS=${FRESHET_SANITIZERS}")
endforeach()
