target_sources(freshet_operators PRIVATE limits.cpp spelling.cpp string_index.cpp titles.cpp tokenizer.cpp unicode.cpp word_runs.cpp)
