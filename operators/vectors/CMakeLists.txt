target_sources(freshet_operators PRIVATE basis.cpp factorize.cpp kernels.cpp pmi.cpp sketch.cpp)
