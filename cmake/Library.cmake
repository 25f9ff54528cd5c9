# libfreshet, the engine behind include/freshet/. It is shared and exports nothing else, so that a program which uses
# it needs none of the engine's own dependencies.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/freshet/*.hpp)

add_library(freshet_library SHARED $<TARGET_OBJECTS:freshet_engine>)
add_library(freshet::freshet ALIAS freshet_library)
set_target_properties(freshet_library PROPERTIES OUTPUT_NAME freshet EXPORT_NAME freshet LINK_DEPENDS ${exports}
                                                 VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_sources(freshet_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${public_headers})
target_compile_features(freshet_library PUBLIC cxx_std_20)
target_link_libraries(freshet_library PRIVATE freshet_engine)
target_link_options(freshet_library PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
