set(tables ${CMAKE_CURRENT_BINARY_DIR}/wordnet.tables)
add_executable(freshet_generate_wordnet generate_wordnet.cpp wordnet_folder.cpp)
target_link_libraries(freshet_generate_wordnet PRIVATE freshet_operators)
target_include_directories(freshet_generate_wordnet PRIVATE ${PROJECT_BINARY_DIR}/layers/engine)
add_custom_command(OUTPUT ${tables} COMMAND freshet_generate_wordnet ${FRESHET_WORDNET_DIR} ${tables}
                   DEPENDS freshet_generate_wordnet ${FRESHET_WORDNET_DIR}/data.noun COMMENT "Compiling WordNet" VERBATIM)
add_custom_target(freshet_wordnet_tables DEPENDS ${tables})
add_dependencies(freshet_engine freshet_wordnet_tables)

set_source_files_properties(built_in.cpp TARGET_DIRECTORY freshet_engine PROPERTIES
                            OBJECT_DEPENDS ${tables} COMPILE_DEFINITIONS FRESHET_WORDNET_TABLES="${tables}")
