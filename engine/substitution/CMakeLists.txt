target_sources(freshet_engine PRIVATE llr_space.cpp ranked.cpp reading.cpp substitute.cpp)
