#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipelines/vectors/format.hpp"
#include "pipelines/vectors/output_file.hpp"

namespace freshet::vectors {

/// What `--format` calls them, in the order of the enumerators.
std::vector<std::string> format_names();

/// The format of that name, or else the one that the file's extension stands for, or else `usual`.
Format choose_format(const std::optional<std::string>& name, std::string_view path, Format usual);

/// Writes labelled vectors row by row. The labels of a .npy file go beside it, one a line: those of `words.npy` in
/// `words.labels.txt`. In the other formats a space in a label becomes an underscore. Text has six decimals.
class VectorWriter {
 public:
  VectorWriter(const std::string& path, Format format, std::size_t rows, std::size_t dimensions);

  void add(std::string_view label, std::span<const float> vector);
  /// Call after the last row.
  void commit();

 private:
  Format format_;
  OutputFile file_;
  std::optional<OutputFile> labels_;
  std::string buffer_;
};

}  // namespace freshet::vectors
