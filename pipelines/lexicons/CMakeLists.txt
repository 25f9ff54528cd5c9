target_sources(freshet_pipelines PRIVATE compile.cpp formats.cpp framenet.cpp list.cpp list_header.cpp word_lists.cpp)
target_link_libraries(freshet_pipelines PRIVATE expat)
