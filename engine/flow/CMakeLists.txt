target_sources(freshet_engine PRIVATE dataflow.cpp engine.cpp inlet.cpp merge.cpp replay.cpp resources.cpp stages.cpp writer.cpp)
