find_package(tomlplusplus REQUIRED)

target_sources(freshet_pipelines PRIVATE interruption.cpp writer_options.cpp)
target_link_libraries(freshet_pipelines PRIVATE tomlplusplus::tomlplusplus)
