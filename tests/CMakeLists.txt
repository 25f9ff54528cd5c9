include(GoogleTest)

# Tests spend their time in the libraries, and compile several times faster unoptimised.
add_compile_options(-O0)

# All that the tests need, without the benchmarks and the shared library.
add_custom_target(freshet_tests)
add_dependencies(freshet_tests freshet)

# Each layer's *_test.cpp make one GoogleTest program, which runs in the root of the checkout.
foreach(layer operators engine pipelines)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  add_executable(${layer}_test ${sources})
  target_include_directories(${layer}_test PRIVATE .)
  target_link_libraries(${layer}_test PRIVATE freshet_${layer} GTest::gmock GTest::gtest_main)
  add_dependencies(freshet_tests ${layer}_test)
  gtest_discover_tests(${layer}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       PROPERTIES LABELS unit)
endforeach()
target_link_libraries(operators_test PRIVATE Eigen3::Eigen)
target_link_libraries(engine_test PRIVATE bz2 z zstd)

# Each *_fuzzer.cpp makes a libFuzzer program. As a test it has a short seeded run from the `seeds` beside it.
if(FRESHET_FUZZABLE)
  file(GLOB_RECURSE harnesses CONFIGURE_DEPENDS *_fuzzer.cpp)
  foreach(harness IN LISTS harnesses)
    cmake_path(GET harness STEM name)
    cmake_path(REPLACE_FILENAME harness seeds OUTPUT_VARIABLE seeds)
    file(GLOB seeds ${seeds})
    add_executable(${name} ${harness})
    target_include_directories(${name} PRIVATE .)
    target_link_libraries(${name} PRIVATE freshet_apps freshet_pipelines bz2)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(freshet_tests ${name})
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/found/${name})
    # A zstd header may reserve a window of 2 GiB.
    add_test(NAME ${name}
             COMMAND ${name} -seed=1 -runs=20000 -max_total_time=8 -malloc_limit_mb=2100 found/${name} ${seeds})
    set_tests_properties(${name} PROPERTIES LABELS fuzz)
  endforeach()
endif()

# Each test_*.py drives the program, which it finds in $FRESHET. Those of release/, and those of the Python
# module, are steps of CI.
file(GLOB_RECURSE files CONFIGURE_DEPENDS test_*.py)
list(FILTER files EXCLUDE REGEX "/tests/(release|apps/python)/")
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "FRESHET=$<TARGET_FILE:freshet>;FRESHET_SANITIZERS=${FRESHET_SANITIZERS}")
endforeach()
set_tests_properties(test_api test_context test_damage test_formats test_phrases test_views PROPERTIES LABELS sanitized)
