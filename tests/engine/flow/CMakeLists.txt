freshet_add_test(flow_test engine history_test.cpp writer_test.cpp)
freshet_add_test(hand_over_test engine hand_over_test.cpp)
freshet_add_program_test(test_histories.py)
