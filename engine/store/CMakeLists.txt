target_sources(
  freshet_engine
  PRIVATE catalogue.cpp link_graph.cpp naming.cpp segment.cpp settings.cpp state.cpp texts.cpp views.cpp
          publishing/committer.cpp publishing/folder.cpp publishing/manifest.cpp)
