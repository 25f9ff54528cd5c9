target_sources(freshet_pipelines PRIVATE names.cpp)
