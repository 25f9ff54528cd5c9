# The module freshet._core and, under scikit-build-core, the contents of the wheel.

Python_add_library(freshet_python MODULE WITH_SOABI arrow.cpp conversion.cpp module.cpp reading.cpp writing.cpp)
target_link_libraries(freshet_python PRIVATE freshet_apps freshet_library pybind11::headers simdjson::simdjson TBB::tbb)
target_link_options(freshet_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(freshet_python PROPERTIES OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
# pybind11 is slow to optimise, and only the reader of tables has a hot loop.
target_compile_options(freshet_python PRIVATE $<$<CONFIG:Release>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_source_files_properties(arrow.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

if(SKBUILD)
  install(FILES freshet_command.py DESTINATION .)
  freshet_install_licences(freshet/native/third-party pybind11-dev)
  install(CODE "set(module $<TARGET_FILE:freshet_python>)
                set(program $<TARGET_FILE:freshet>)
                set(patchelf ${FRESHET_PATCHELF})
                set(strip ${CMAKE_STRIP})")
  install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake)
endif()
