target_sources(freshet_pipelines PRIVATE batch_files.cpp question_command.cpp questions.cpp replies.cpp)
