freshet_add_test(wikitext_test pipelines wikitext_test.cpp)

file(GLOB sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/pipelines/wikitext/*.cpp)
freshet_add_fuzzer(wikitext wikitext_fuzzer.cpp SOURCES ${sources} operators/text/titles.cpp operators/text/unicode.cpp
                   LIBRARIES xml2)
