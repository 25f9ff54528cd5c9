freshet_add_program_test(test_program.py)
freshet_add_program_test(test_questions.py)
freshet_add_program_test(test_unusual_stores.py)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine/files/*.cpp
     ${PROJECT_SOURCE_DIR}/engine/tables/*.cpp)
freshet_add_fuzzer(batches batches_fuzzer.cpp LIBRARIES isal simdjson zstd
  SOURCES ${sources} operators/text/unicode.cpp pipelines/commands/asking/batch_files.cpp
          pipelines/commands/terminal.cpp pipelines/commands/word_list.cpp pipelines/follow/wiki/credentials.cpp
          pipelines/questions/arguments.cpp)
