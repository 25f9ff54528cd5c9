target_sources(freshet_pipelines PRIVATE labels.cpp synonyms.cpp texts.cpp vectors.cpp vocabulary.cpp)
