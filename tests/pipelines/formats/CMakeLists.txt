freshet_add_program_test(test_formats.py)
freshet_add_program_test(test_samples.py)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine/files/*.cpp
     ${PROJECT_SOURCE_DIR}/pipelines/formats/*.cpp ${PROJECT_SOURCE_DIR}/pipelines/wikitext/*.cpp)
freshet_add_fuzzer(dumps dumps_fuzzer.cpp
                   SOURCES ${sources} operators/text/limits.cpp operators/text/titles.cpp operators/text/unicode.cpp
                           pipelines/reading/cutter.cpp pipelines/reading/tar.cpp
                   LIBRARIES archive isal pugixml simdjson xml2 zstd)
