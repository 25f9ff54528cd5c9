find_package(tomlplusplus REQUIRED)

target_sources(freshet_pipelines PRIVATE
  follow.cpp heap.cpp ingest.cpp interruption.cpp progress_bar.cpp settings.cpp writer_options.cpp)
target_link_libraries(freshet_pipelines PRIVATE tomlplusplus::tomlplusplus)
