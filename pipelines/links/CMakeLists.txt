target_sources(freshet_pipelines PRIVATE adjacency_list.cpp edge_list.cpp wikilinkgraphs.cpp)
