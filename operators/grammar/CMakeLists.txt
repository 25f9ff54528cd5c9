target_sources(freshet_operators PRIVATE english_forms.cpp inflector.cpp part_of_speech.cpp)
