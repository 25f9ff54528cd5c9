target_sources(freshet_engine PRIVATE byte_source.cpp decoding.cpp file_source.cpp line_reader.cpp bzip2/block.cpp
                                      bzip2/pieces.cpp bzip2/source.cpp bzip2/unsort.cpp)
target_link_libraries(freshet_engine PRIVATE isal zstd)
