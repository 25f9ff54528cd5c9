target_sources(freshet_pipelines PRIVATE completion.cpp help.cpp manual.cpp parse.cpp run.cpp)
# It runs once, on a few words, and CLI11 is slow to optimise.
set_source_files_properties(parse.cpp TARGET_DIRECTORY freshet_pipelines PROPERTIES COMPILE_OPTIONS -Og)
