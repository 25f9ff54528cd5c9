target_sources(freshet_engine PRIVATE catalogue.cpp committer.cpp folder.cpp link_graph.cpp manifest.cpp naming.cpp
                                      segment.cpp settings.cpp state.cpp texts.cpp views.cpp)
