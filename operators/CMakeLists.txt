freshet_add_layer(operators)
target_link_libraries(freshet_operators PUBLIC fmt::fmt ICU::uc ICU::i18n hwy::hwy hwy::hwy_contrib xxhash
                                        PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> stemmer)

include(${PROJECT_SOURCE_DIR}/cmake/StopWords.cmake)
freshet_write_stop_words(${CMAKE_CURRENT_BINARY_DIR}/generated/lucene_stop_words.inc)
target_include_directories(freshet_operators PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Unless they are inlined and their sums stay in registers, the kernels are too slow to test. Reads and writes of memory
# are still checked.
target_compile_options(freshet_operators PRIVATE $<$<CONFIG:Sanitize>:-O2>)
set_source_files_properties(algebra/byte_product.cpp algebra/kernels.cpp algebra/pmi.cpp algebra/sketch.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>")
