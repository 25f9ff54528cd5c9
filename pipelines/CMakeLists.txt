freshet_add_layer(pipelines COLD evaluation follow http)
target_link_libraries(freshet_pipelines PUBLIC freshet_engine Boost::headers nlohmann_json::nlohmann_json
  PRIVATE CURL::libcurl LibArchive::LibArchive LibXml2::LibXml2 md4c md4c-html pugixml::pugixml simdjson::simdjson
          tomlplusplus::tomlplusplus yaml-cpp)
