find_package(nlohmann_json REQUIRED)

freshet_add_layer(pipelines)
target_link_libraries(freshet_pipelines PUBLIC freshet_engine nlohmann_json::nlohmann_json)

add_subdirectory(commands)
add_subdirectory(lexicons)
add_subdirectory(formats)
add_subdirectory(http)
add_subdirectory(questions)
add_subdirectory(wikitext)
