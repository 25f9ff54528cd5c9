freshet_add_test(language_test engine lemmas_test.cpp grammar_test.cpp)
freshet_add_program_test(test_languages.py)
