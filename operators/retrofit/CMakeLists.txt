target_sources(freshet_operators PRIVATE incremental.cpp)
