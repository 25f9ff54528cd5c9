freshet_add_test(vectors_test operators vectors_test.cpp)
