freshet_add_test(storage_test engine storage_test.cpp)
