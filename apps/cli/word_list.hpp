#pragma once

#include <string>
#include <vector>

namespace freshet::cli {

/// The words of a `--block` file, between line ends, spaces, commas or semicolons. A line may be a `#` comment.
std::vector<std::string> read_word_list(const std::string& path);

}  // namespace freshet::cli
