freshet_add_test(files_test engine files_test.cpp)
target_link_libraries(files_test PRIVATE bz2 z zstd)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine/files/*.cpp)
freshet_add_fuzzer(files files_fuzzer.cpp SOURCES ${sources} operators/text/unicode.cpp LIBRARIES bz2 isal zstd)
