target_sources(freshet_engine PRIVATE counts.cpp delta.cpp link_changes.cpp recorder.cpp records.cpp segment_writer.cpp
                                      text_changes.cpp)
