find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)

target_sources(freshet_pipelines PRIVATE batch.cpp detection.cpp format.cpp json_lines.cpp plain_text.cpp timestamp.cpp
                                         xml_dump.cpp json/dialects.cpp json/json_format.cpp json/layout.cpp json/value.cpp)
target_link_libraries(freshet_pipelines PRIVATE pugixml::pugixml simdjson::simdjson)
