cmake_minimum_required(VERSION 3.25)
project(freshet_example LANGUAGES CXX)

if(NOT TARGET freshet::freshet)
  find_package(freshet 1 REQUIRED)
endif()

add_executable(live_query live_query.cpp)
target_link_libraries(live_query PRIVATE freshet::freshet)
