target_sources(freshet_operators PRIVATE database.cpp derive.cpp derive_senses.cpp gloss.cpp opposites.cpp senses.cpp)
