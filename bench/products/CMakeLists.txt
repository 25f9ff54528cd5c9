add_executable(time-products EXCLUDE_FROM_ALL time_products.cpp)
target_link_libraries(time-products PRIVATE freshet_operators Eigen3::Eigen)
set_target_properties(time-products PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
