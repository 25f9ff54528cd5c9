find_package(simdjson REQUIRED)

target_link_libraries(freshet_pipelines PRIVATE simdjson::simdjson)
target_sources(freshet_pipelines PRIVATE
  answers.cpp arguments.cpp catalogue.cpp json.cpp marked_text.cpp names.cpp question.cpp)
