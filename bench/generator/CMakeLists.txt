add_executable(generate-corpus corpus.cpp language.cpp main.cpp)
set_target_properties(generate-corpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(generate-corpus PRIVATE $<$<CONFIG:Release>:-O3>)
