find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

freshet_add_layer(operators)
target_link_libraries(freshet_operators PUBLIC fmt::fmt ICU::uc ICU::i18n hwy::hwy hwy::hwy_contrib xxhash
                                        PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

target_sources(freshet_operators PRIVATE hash.cpp sort.cpp)

add_subdirectory(concepts)
add_subdirectory(grammar)
add_subdirectory(index)
add_subdirectory(language)
add_subdirectory(retrofit)
add_subdirectory(statistics)
add_subdirectory(substitution)
add_subdirectory(text)
add_subdirectory(vectors)
add_subdirectory(wordnet)
