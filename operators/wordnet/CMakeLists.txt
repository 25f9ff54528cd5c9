target_sources(freshet_operators PRIVATE database.cpp derive.cpp)
