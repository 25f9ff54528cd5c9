target_sources(freshet_engine PRIVATE admission.cpp entry.cpp indexing.cpp tokenizing.cpp)
