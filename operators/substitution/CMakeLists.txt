target_sources(freshet_operators PRIVATE candidates.cpp exclusions.cpp llr.cpp ranker.cpp)
