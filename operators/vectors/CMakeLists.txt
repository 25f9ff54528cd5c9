target_sources(freshet_operators PRIVATE kernels.cpp)
