target_sources(freshet_operators PRIVATE database.cpp derive.cpp derive_senses.cpp opposites.cpp senses.cpp)
