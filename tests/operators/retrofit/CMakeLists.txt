find_package(Eigen3 REQUIRED NO_MODULE)
freshet_add_test(retrofit_test operators retrofit_test.cpp)
target_link_libraries(retrofit_test PRIVATE Eigen3::Eigen)
