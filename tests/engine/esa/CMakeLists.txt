freshet_add_program_test(test_esa.py)
