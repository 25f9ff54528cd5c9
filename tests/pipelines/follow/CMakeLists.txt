freshet_add_test(feeds_test pipelines feeds_test.cpp)
freshet_add_program_test(test_mediawiki.py)
freshet_add_program_test(test_replies.py)
freshet_add_fuzzer(events event_parser_fuzzer.cpp
                   SOURCES pipelines/follow/feeds/event_parser.cpp pipelines/follow/feeds/notices.cpp
                           pipelines/follow/wiki/time.cpp pipelines/formats/timestamp.cpp)
