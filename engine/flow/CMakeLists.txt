target_sources(freshet_engine PRIVATE engine.cpp inlet.cpp merge.cpp replay.cpp resources.cpp writer.cpp
                                      graph/dataflow.cpp graph/stages.cpp)
