target_sources(freshet_engine PRIVATE concept_index.cpp concepts.cpp models.cpp)
