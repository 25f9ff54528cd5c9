find_package(LibXml2 REQUIRED)

target_sources(freshet_pipelines PRIVATE escapes.cpp html.cpp links.cpp page.cpp preprocessor.cpp renderer.cpp site.cpp
                                         tags.cpp templates.cpp)
target_link_libraries(freshet_pipelines PRIVATE LibXml2::LibXml2)
