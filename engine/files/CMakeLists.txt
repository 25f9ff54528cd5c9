target_sources(freshet_engine PRIVATE byte_source.cpp bzip2_blocks.cpp bzip2_source.cpp decoding.cpp file_source.cpp
                                      line_reader.cpp)
target_link_libraries(freshet_engine PRIVATE bz2 isal zstd)
