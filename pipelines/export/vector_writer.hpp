#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipelines/export/vector_format.hpp"

namespace freshet::vectors {

/// What `--format` calls them, in the order of the enumerators.
std::vector<std::string> format_names();

/// The format of that name, or else the one that the file's extension stands for, or else `usual`.
Format choose_format(const std::optional<std::string>& name, std::string_view path, Format usual);

struct LabelledVector {
  std::string label;
  std::vector<float> vector;
};

/// Writes that many rows, which it asks for in order. The labels of a .npy file go beside it, one a line: those of
/// `words.npy` in `words.labels.txt`. In the other formats a space in a label becomes an underscore. Text has six
/// decimals. Throws Error, and then leaves any earlier file as it was.
void write_vectors(const std::string& path, Format format, std::size_t rows, std::size_t dimensions,
                   const std::function<LabelledVector(std::size_t row)>& row_at);

}  // namespace freshet::vectors
