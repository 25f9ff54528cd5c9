target_sources(freshet_pipelines PRIVATE
               follower.cpp stored_pages.cpp
               feeds/event_parser.cpp feeds/event_stream.cpp feeds/notices.cpp feeds/recent_changes.cpp
               wiki/action_api.cpp wiki/credentials.cpp wiki/session.cpp wiki/time.cpp wiki/wiki.cpp)
