target_sources(freshet_pipelines PRIVATE output_file.cpp reader.cpp retrofit.cpp word_vectors.cpp writer.cpp)
