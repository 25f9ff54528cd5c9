#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "engine/io/byte_source.hpp"
#include "freshet/vectors.hpp"

namespace freshet::vectors {

struct VectorFile {
  VectorFormat format = VectorFormat::kGlove;
  KeyedVectors vectors;
};

/// As read_vectors(). `room` is a guess at how many numbers there are.
VectorFile read_vector_file(std::unique_ptr<Lookahead> bytes, std::size_t room = 0);
VectorFile read_vector_file(const std::string& path);

}  // namespace freshet::vectors
