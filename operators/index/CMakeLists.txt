target_sources(freshet_operators PRIVATE random_index.cpp text_index.cpp)
