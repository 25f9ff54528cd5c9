freshet_add_layer(pipelines COLD evaluation follow http)
target_link_libraries(freshet_pipelines PUBLIC freshet_engine Boost::headers nlohmann_json::nlohmann_json
  PRIVATE CURL::libcurl gumbo LibArchive::LibArchive md4c-html pugixml::pugixml simdjson::simdjson yaml-cpp)
