target_sources(freshet_engine PRIVATE columns.cpp table.cpp)
