# How every target is compiled, and what keeps dependencies pointing one way.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fno-omit-frame-pointer")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno -fno-semantic-interposition
                    $<$<BOOL:${FRESHET_WERROR}>:-Werror>)
# GCC 12 reports overlaps inside std::string's operator+ that cannot happen (bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# GCC 12.2 deletes a struct's value if a call is about to overwrite it, even where that call throws and the value is read
# afterwards. Only its tracking of single bytes of dead stores does so.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=dse-max-object-size=0>)
if(FRESHET_SANITIZERS)
  # oneTBB's flow graph casts each task just after destroying it, which the vptr check reports.
  add_compile_options(-fsanitize=${FRESHET_SANITIZERS} -fno-sanitize-recover=all -fno-sanitize=vptr,float-cast-overflow)
  add_link_options(-fsanitize=${FRESHET_SANITIZERS})
endif()
if(FRESHET_SANITIZERS MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # With these counters the same objects serve the tests and guide the fuzzers.
  set(FRESHET_FUZZABLE ON)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# The headers that nearly every file includes are parsed once, unless a compiler cache is in use, which does better.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(freshet_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(freshet_precompiled PRIVATE fmt::fmt)
  target_precompile_headers(freshet_precompiled PRIVATE <algorithm> <array> <atomic> <charconv> <chrono> <cmath>
    <condition_variable> <deque> <filesystem> <functional> <future> <iostream> <map> <memory> <mutex> <numeric>
    <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <variant> <vector> <fmt/format.h>)
endif()

# Makes the library freshet_<name> of every source in the current folder and below it, but for those in EXCEPT. Its
# include path holds a link to that folder alone, so a layer sees only the headers of the layers that it links to.
#
# Two thirds of a build go on optimising. The folders in COLD spend their time in other code or in waiting, so they are
# only lightly optimised.
function(freshet_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT;COLD")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(prefix IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ^${prefix})
  endforeach()
  add_library(freshet_${name} STATIC ${sources})

  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(freshet_${name} PUBLIC $<BUILD_INTERFACE:${root}>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(freshet_${name} PUBLIC cxx_std_20)
  if(TARGET freshet_precompiled)
    target_precompile_headers(freshet_${name} REUSE_FROM freshet_precompiled)
  endif()
  if(FRESHET_UNITY_BUILD)
    freshet_unite_folders(freshet_${name} ${sources})
    list(TRANSFORM arg_COLD REPLACE .+
         ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/freshet_${name}.dir/Unity/unity_freshet_${name}_\\0_cxx.cxx)
    set_property(SOURCE ${arg_COLD} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
    if(arg_COLD) # GCC 14 cannot use the precompiled headers in those.
      set_target_properties(freshet_${name} PROPERTIES PCH_WARN_INVALID OFF)
    endif()
  endif()
endfunction()

# Most of a file's time goes on the headers and templates that it shares with its neighbours, so a folder compiles more
# than twice as fast in one piece. The price is that private names must be unique within a folder.
function(freshet_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes the included sources for headers.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(source IN LISTS ARGN)
    # Highway includes a file of kernels again for each instruction set.
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target")
    if(NOT includes_itself)
      cmake_path(GET source PARENT_PATH folder)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${target}_${folder}")
    endif()
  endforeach()
endfunction()

# Include paths cannot keep two folders of one layer from including each other, so a script looks at every #include.
function(freshet_check_includes)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" BEFORE "")
  set(script ${PROJECT_SOURCE_DIR}/scripts/check-includes)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS include/*pp operators/*pp engine/*pp pipelines/*pp apps/*pp)
  add_custom_command(OUTPUT includes.checked COMMAND ${script} COMMAND ${CMAKE_COMMAND} -E touch includes.checked
                     DEPENDS ${script} ${files} COMMENT "Checking the includes" VERBATIM)
  add_custom_target(freshet_includes_checked DEPENDS includes.checked)
  add_dependencies(${arg_BEFORE} freshet_includes_checked)
endfunction()
