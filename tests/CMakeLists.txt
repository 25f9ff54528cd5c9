find_package(GTest REQUIRED)
include(GoogleTest)
include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)

# Tests spend their time in the libraries, and compile several times faster unoptimised.
add_compile_options(-O0)

# A GoogleTest program of `sources`, linked to one layer. It runs in the root of the checkout.
function(freshet_add_test name layer)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE freshet_${layer} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endfunction()

# A pytest file that drives the program, which it finds in $FRESHET.
function(freshet_add_program_test file)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "FRESHET=$<TARGET_FILE:freshet>;FRESHET_SANITIZERS=${FRESHET_SANITIZERS}")
endfunction()

file(GLOB subjects CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(subject IN LISTS subjects)
  get_filename_component(folder ${subject} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
