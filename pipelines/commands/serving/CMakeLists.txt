target_sources(freshet_pipelines PRIVATE serve.cpp serving.cpp)
