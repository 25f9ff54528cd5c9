target_sources(freshet_engine PRIVATE changes.cpp file_writer.cpp layers.cpp posix.cpp store_file.cpp table.cpp
                                      table_builder.cpp workspace.cpp)
