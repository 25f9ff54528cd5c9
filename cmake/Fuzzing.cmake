# libFuzzer programs. Clang builds them beside the main build, whatever its compiler, from just the sources that each
# needs. `cmake --build build --target fuzzers` makes them all in build/fuzz/.

find_program(FRESHET_FUZZ_COMPILER NAMES clang++ clang++-14 DOC "The Clang that builds the fuzzers")
find_package(LibXml2 REQUIRED)
add_custom_target(fuzzers)

set(FRESHET_FUZZ_FLAGS -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
                       -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests
                       -I${LIBXML2_INCLUDE_DIR})

# The target that compiles `source` once for all fuzzers, and its object file.
function(freshet_fuzz_object source target_variable object_variable)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
  string(MAKE_C_IDENTIFIER fuzz_object_${path} target)
  set(object ${PROJECT_BINARY_DIR}/fuzz/objects/${target}.o)
  if(NOT TARGET ${target})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz/objects)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building ${path} for fuzzing"
                       COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${FRESHET_FUZZ_COMPILER} ${FRESHET_FUZZ_FLAGS}
                               -MD -MF ${object}.d -c ${source} -o ${object})
    add_custom_target(${target} DEPENDS ${object})
  endif()
  set(${target_variable} ${target} PARENT_SCOPE)
  set(${object_variable} ${object} PARENT_SCOPE)
endfunction()

# The program build/fuzz/<name>, made by the target fuzz_<name>. `harness` is in the current folder and defines
# LLVMFuzzerTestOneInput. SOURCES are relative to the root of the checkout. fmt and ICU need no mention in LIBRARIES.
function(freshet_add_fuzzer name harness)
  if(NOT FRESHET_FUZZ_COMPILER)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM arg_LIBRARIES PREPEND -l)
  foreach(source IN LISTS arg_SOURCES ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/${harness})
    freshet_fuzz_object(${source} target object)
    list(APPEND targets ${target})
    list(APPEND objects ${object})
  endforeach()
  set(program ${PROJECT_BINARY_DIR}/fuzz/${name})
  add_custom_command(OUTPUT ${program} DEPENDS ${objects} ${targets}
                     COMMAND ${FRESHET_FUZZ_COMPILER} ${FRESHET_FUZZ_FLAGS} ${objects} ${arg_LIBRARIES} -lfmt -licuuc
                             -licui18n -o ${program})
  add_custom_target(fuzz_${name} DEPENDS ${program})
  add_dependencies(fuzzers fuzz_${name})
endfunction()
