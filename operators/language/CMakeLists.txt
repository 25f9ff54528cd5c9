target_sources(freshet_operators PRIVATE english.cpp languages.cpp lemmatizer.cpp lexicon.cpp morphology.cpp tables.cpp)
target_link_libraries(freshet_operators PRIVATE stemmer)
