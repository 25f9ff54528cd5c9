find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

freshet_add_layer(engine)
target_link_libraries(freshet_engine PUBLIC freshet_operators TBB::tbb Threads::Threads
                                     PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(freshet_engine PRIVATE FRESHET_VERSION="${PROJECT_VERSION}")
target_sources(freshet_engine PRIVATE version.cpp)

add_subdirectory(esa)
add_subdirectory(files)
add_subdirectory(language)
add_subdirectory(substitution)
add_subdirectory(tables)
