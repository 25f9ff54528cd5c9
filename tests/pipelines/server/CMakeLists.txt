freshet_add_program_test(test_api.py)
freshet_add_program_test(test_explorer.py)
freshet_add_program_test(test_pressure.py)

freshet_add_fuzzer(requests requests_fuzzer.cpp LIBRARIES curl simdjson
  SOURCES operators/text/unicode.cpp pipelines/questions/arguments.cpp pipelines/questions/marked_text.cpp
          pipelines/server/http/url.cpp)
