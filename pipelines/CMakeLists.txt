find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)

freshet_add_layer(pipelines COLD evaluation follow http)
target_link_libraries(freshet_pipelines PUBLIC freshet_engine Boost::headers nlohmann_json::nlohmann_json
  PRIVATE CURL::libcurl gumbo LibArchive::LibArchive md4c-html pugixml::pugixml simdjson::simdjson yaml-cpp)
