freshet_add_test(text_test operators text_test.cpp)
freshet_add_fuzzer(tokenizer tokenizer_fuzzer.cpp
                   SOURCES operators/text/titles.cpp operators/text/tokenizer.cpp operators/text/unicode.cpp
                           operators/text/word_runs.cpp
                   LIBRARIES hwy)
