target_sources(freshet_engine PRIVATE check.cpp records.cpp texts.cpp)
