target_sources(freshet_pipelines PRIVATE file_subject.cpp store_subject.cpp suite.cpp test_file.cpp
               substitution/items.cpp substitution/scorer.cpp
               tasks/analogy.cpp tasks/choice.cpp tasks/sentiment.cpp tasks/similarity.cpp)
