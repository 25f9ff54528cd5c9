freshet_add_program_test(test_eval.py)
freshet_add_program_test(test_quality.py)
freshet_add_program_test(test_reference_values.py)
freshet_add_program_test(test_vector_files.py)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine/files/*.cpp
     ${PROJECT_SOURCE_DIR}/engine/tables/*.cpp ${PROJECT_SOURCE_DIR}/operators/statistics/*.cpp
     ${PROJECT_SOURCE_DIR}/pipelines/evaluation/*.cpp ${PROJECT_SOURCE_DIR}/pipelines/links/*.cpp)
list(FILTER sources EXCLUDE REGEX "store_subject|suite")
freshet_add_fuzzer(experiments experiments_fuzzer.cpp
                   SOURCES ${sources} operators/text/unicode.cpp operators/vectors/kernels.cpp
                           pipelines/questions/names.cpp pipelines/vectors/reader.cpp pipelines/vectors/word_vectors.cpp
                           pipelines/wikitext/escapes.cpp
                   LIBRARIES hwy isal xml2 zstd)
