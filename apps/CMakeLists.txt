find_package(Boost 1.81 REQUIRED)
find_package(CURL REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)

# The explorer and the fixed part of the OpenAPI description are built into the program.
file(GLOB assets CONFIGURE_DEPENDS server/explorer/* server/openapi.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  file(READ ${asset} text)
  string(APPEND asset_lookups "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
endforeach()
configure_file(server/assets.cpp.in assets.cpp @ONLY)

freshet_add_layer(apps EXCEPT cli/main.cpp)
target_sources(freshet_apps PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(freshet_apps PUBLIC freshet_pipelines
                                   PRIVATE Boost::headers CURL::libcurl simdjson::simdjson tomlplusplus::tomlplusplus)
# It runs once, on a few words, and CLI11 is slow to optimise.
set_source_files_properties(cli/parse.cpp PROPERTIES COMPILE_OPTIONS -Og)

add_executable(freshet cli/main.cpp)
target_link_libraries(freshet PRIVATE freshet_apps)
target_link_options(freshet PRIVATE LINKER:--as-needed)
set_target_properties(freshet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

configure_file(cluster/freshet_cluster.py ${PROJECT_BINARY_DIR}/freshet-cluster COPYONLY)
