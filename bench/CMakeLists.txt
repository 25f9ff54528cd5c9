add_subdirectory(generator)
add_subdirectory(floor)
add_subdirectory(substitution)
add_subdirectory(products)
