find_package(LibArchive REQUIRED)

target_sources(freshet_pipelines PRIVATE cutter.cpp document.cpp input_text.cpp inputs.cpp shards.cpp tar.cpp)
target_link_libraries(freshet_pipelines PRIVATE LibArchive::LibArchive)
