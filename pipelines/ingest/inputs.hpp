#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipelines/http/download.hpp"

namespace freshet::input {

/// One file, pipe or URL of a corpus.
struct Input {
  enum class Kind { kFile, kPipe, kUrl };

  Kind kind = Kind::kFile;
  std::string location;  ///< What opens it.
  std::string path;      ///< Below the folder that it was found in, or else its name alone.
  bool in_folder = false;

  // A pipe has none of these, and a URL only once it has been opened.
  std::optional<std::uint64_t> size;
  std::string version;                   ///< Changes whenever the content does.
  std::optional<std::int64_t> modified;  ///< In seconds since 1970.
};

/// The inputs that the arguments name, with the files of each folder, here or on a server, in the order of their paths.
/// What only accompanies a folder's corpus is no input, nor is `store`. Throws InputError for what does not exist.
std::vector<Input> list_inputs(std::span<const std::string> arguments, const std::filesystem::path& store,
                               http::Connection& connection);

}  // namespace freshet::input
