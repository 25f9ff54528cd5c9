freshet_add_layer(engine EXCEPT language/generate_wordnet.cpp)
target_link_libraries(freshet_engine PUBLIC freshet_operators TBB::tbb Threads::Threads
                                     PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Boost::url bz2 isal zstd)
target_compile_definitions(freshet_engine PRIVATE FRESHET_VERSION="${PROJECT_VERSION}")
add_subdirectory(language)
