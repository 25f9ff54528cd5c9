find_package(Boost 1.81 REQUIRED)
find_package(CURL REQUIRED)

# The explorer and the fixed part of the OpenAPI description are built into the program.
file(GLOB assets CONFIGURE_DEPENDS explorer/* api/openapi.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  file(READ ${asset} text)
  string(APPEND asset_lookups "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
endforeach()
configure_file(assets.cpp.in assets.cpp @ONLY)

target_link_libraries(freshet_pipelines PRIVATE Boost::headers CURL::libcurl)
target_sources(freshet_pipelines PRIVATE
  served_store.cpp server.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  api/access.cpp api/endpoints.cpp api/metrics.cpp api/openapi.cpp api/router.cpp
  http/listener.cpp http/url.cpp)
