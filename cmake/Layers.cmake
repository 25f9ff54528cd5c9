# How every target is compiled, and what keeps dependencies pointing one way.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fno-omit-frame-pointer")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno -fno-semantic-interposition
                    $<$<BOOL:${FRESHET_WERROR}>:-Werror>)
# GCC 12 reports overlaps inside std::string's operator+ that cannot happen (bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(FRESHET_SANITIZERS)
  # oneTBB's flow graph casts each task just after destroying it, which the vptr check reports.
  add_compile_options(-fsanitize=${FRESHET_SANITIZERS} -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FRESHET_SANITIZERS})
endif()

find_package(PkgConfig REQUIRED)

# Makes the library freshet_<name> of every source in the current folder and below it, but for those in EXCEPT. Its
# include path holds a link to that folder alone, so a layer sees only the headers of the layers that it links to.
function(freshet_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  add_library(freshet_${name} STATIC ${sources})

  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(freshet_${name} PUBLIC $<BUILD_INTERFACE:${root}>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(freshet_${name} PUBLIC cxx_std_20)
  if(FRESHET_UNITY_BUILD)
    freshet_unite_folders(freshet_${name} ${sources})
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
