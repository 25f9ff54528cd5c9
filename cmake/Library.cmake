# libfreshet: the engine and the pipelines behind include/freshet/. It is shared and exports nothing else, so that a
# program which uses it needs none of their dependencies.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/freshet/*.hpp)

add_library(freshet_library SHARED $<TARGET_OBJECTS:freshet_engine> $<TARGET_OBJECTS:freshet_pipelines>)
add_library(freshet::freshet ALIAS freshet_library)
set_target_properties(freshet_library PROPERTIES OUTPUT_NAME freshet EXPORT_NAME freshet LINK_DEPENDS ${exports}
                                                 VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_sources(freshet_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${public_headers})
target_compile_features(freshet_library PUBLIC cxx_std_20)
target_link_libraries(freshet_library PRIVATE freshet_pipelines)
target_link_options(freshet_library PRIVATE LINKER:--version-script=${exports})
if(NOT FRESHET_SANITIZERS)
  target_link_options(freshet_library PRIVATE LINKER:--no-undefined)
endif()

# Installs the licences of the data and the header-only libraries that are compiled in, and of any further packages.
function(freshet_install_licences folder)
  file(GLOB data_licences ${PROJECT_SOURCE_DIR}/engine/language/*LICENSE*)
  install(FILES ${data_licences} DESTINATION ${folder})
  file(GLOB versioned RELATIVE /usr/share/doc /usr/share/doc/libboost[0-9]*-dev /usr/share/doc/liblucene*-java)
  foreach(package ${versioned} libcli11-dev libeigen3-dev libtomlplusplus-dev nlohmann-json3-dev ${ARGN})
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder} RENAME ${package}.copyright OPTIONAL)
  endforeach()
endfunction()
