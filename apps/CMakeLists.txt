# The explorer and the fixed part of the OpenAPI description are built into the program.
file(GLOB assets CONFIGURE_DEPENDS server/explorer/* server/openapi.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  file(READ ${asset} text)
  string(APPEND asset_lookups "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
endforeach()
configure_file(server/assets.cpp.in assets.cpp @ONLY)

freshet_add_layer(apps EXCEPT cli/main.cpp python/ COLD cli mcp questions server)
target_sources(freshet_apps PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(freshet_apps PUBLIC Boost::url fmt::fmt ICU::uc nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 simdjson::simdjson TBB::tbb tomlplusplus::tomlplusplus)
# It runs once, on a few words, and CLI11 is slow to optimise.
set_source_files_properties(cli/parse.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(freshet cli/main.cpp)
target_link_libraries(freshet PRIVATE freshet_apps)
if(SKBUILD)
  target_link_libraries(freshet PRIVATE freshet_library) # In the wheel it shares the library with the module.
else()
  # The program holds the library, so that it is one file, but sees only its public headers.
  target_link_libraries(freshet_apps PRIVATE $<LINK_ONLY:freshet_pipelines>)
endif()
target_link_options(freshet PRIVATE LINKER:--as-needed)
set_target_properties(freshet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

configure_file(cluster/freshet_cluster.py ${PROJECT_BINARY_DIR}/freshet-cluster COPYONLY)

if(FRESHET_BUILD_PYTHON)
  add_subdirectory(python)
endif()
