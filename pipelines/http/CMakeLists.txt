find_package(CURL 7.85 REQUIRED)

target_sources(freshet_pipelines PRIVATE client.cpp download.cpp)
target_link_libraries(freshet_pipelines PRIVATE CURL::libcurl)
