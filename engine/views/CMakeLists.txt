target_sources(
  freshet_engine
  PRIVATE embedder.cpp keeper.cpp projection.cpp
          fitting/background.cpp fitting/basis_fit.cpp fitting/node_vectors.cpp fitting/rebuild.cpp fitting/shelf.cpp
          refreshing/backlog.cpp refreshing/refresh.cpp refreshing/vector_edits.cpp
          retrofitting/article_graph.cpp retrofitting/lexicon_graph.cpp retrofitting/solver.cpp)
