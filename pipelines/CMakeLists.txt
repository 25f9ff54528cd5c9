find_package(nlohmann_json REQUIRED)

freshet_add_layer(pipelines)
target_link_libraries(freshet_pipelines PUBLIC freshet_engine nlohmann_json::nlohmann_json)
target_sources(freshet_pipelines PRIVATE commands/command.cpp)

add_subdirectory(commands)
