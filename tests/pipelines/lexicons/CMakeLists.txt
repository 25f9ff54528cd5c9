freshet_add_test(lexicons_test pipelines lexicons_test.cpp)
freshet_add_program_test(test_lexicon.py)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine/files/*.cpp
     ${PROJECT_SOURCE_DIR}/operators/grammar/*.cpp ${PROJECT_SOURCE_DIR}/operators/language/*.cpp
     ${PROJECT_SOURCE_DIR}/operators/wordnet/*.cpp)
freshet_add_fuzzer(words words_fuzzer.cpp
                   SOURCES ${sources} engine/language/word_files.cpp engine/tables/table.cpp operators/text/unicode.cpp
                           pipelines/lexicons/formats.cpp pipelines/lexicons/framenet.cpp pipelines/lexicons/list.cpp
                           pipelines/lexicons/list_header.cpp
                   LIBRARIES expat isal stemmer xxhash zstd)
