target_sources(freshet_operators PRIVATE english.cpp languages.cpp lemmatizer.cpp lexicon.cpp morphology.cpp
                                         snowball.cpp stop_words.cpp tables.cpp)
target_link_libraries(freshet_operators PRIVATE stemmer)
