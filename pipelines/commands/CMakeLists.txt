target_sources(freshet_pipelines PRIVATE command.cpp terminal.cpp word_list.cpp)
add_subdirectory(experiments)
add_subdirectory(program)
add_subdirectory(writing)

add_executable(freshet main.cpp)
target_link_libraries(freshet PRIVATE freshet_pipelines)
target_link_options(freshet PRIVATE LINKER:--as-needed)
set_target_properties(freshet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
