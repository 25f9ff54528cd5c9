target_sources(freshet_pipelines PRIVATE eval.cpp export.cpp links.cpp retrofit.cpp)
