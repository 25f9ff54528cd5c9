find_package(GTest REQUIRED)
include(GoogleTest)
include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)

# Tests spend their time in the libraries, and compile several times faster unoptimised.
add_compile_options(-O0)

if(FRESHET_PRECOMPILE_HEADERS)
  # Otherwise a library and the programs that share its headers would be compiled with different options.
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  file(CONFIGURE OUTPUT headers.cpp CONTENT "")
  add_library(freshet_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  target_link_libraries(freshet_test_headers PRIVATE GTest::gmock)
  target_precompile_headers(freshet_test_headers PRIVATE <gmock/gmock.h> <filesystem> <fstream> <map> <random>)
endif()

# A GoogleTest program of `sources`, linked to one layer. It runs in the root of the checkout.
function(freshet_add_test name layer)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE freshet_${layer} GTest::gmock GTest::gtest_main)
  if(FRESHET_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM freshet_test_headers)
  endif()
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endfunction()

# A pytest file that drives the program, which it finds in $FRESHET.
function(freshet_add_program_test file)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FRESHET=$<TARGET_FILE:freshet>)
endfunction()

file(GLOB subjects CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(subject IN LISTS subjects)
  get_filename_component(folder ${subject} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
