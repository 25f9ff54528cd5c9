add_subdirectory(generator)
add_subdirectory(floor)
add_subdirectory(substitution)
