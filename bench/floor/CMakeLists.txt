add_executable(read-corpus read_corpus.cpp)
target_link_libraries(read-corpus PRIVATE freshet_pipelines)
set_target_properties(read-corpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(time-neighbors time_neighbors.cpp)
target_link_libraries(time-neighbors PRIVATE freshet_pipelines)
set_target_properties(time-neighbors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
