target_sources(freshet_pipelines PRIVATE destination.cpp feeder.cpp ingest.cpp packer.cpp position.cpp reader.cpp)
