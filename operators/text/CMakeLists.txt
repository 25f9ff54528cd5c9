target_sources(freshet_operators PRIVATE limits.cpp titles.cpp unicode.cpp)
