target_sources(freshet_engine PRIVATE articles.cpp related.cpp search.cpp snapshot.cpp tfidf.cpp word_model.cpp words.cpp)
