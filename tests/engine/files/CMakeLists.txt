freshet_add_test(files_test engine files_test.cpp)
target_link_libraries(files_test PRIVATE bz2 z zstd)
