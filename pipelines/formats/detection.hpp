#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "freshet/errors.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// An input that is sound, as far as can be told, but is no corpus.
class UnknownFormat : public InputError {
 public:
  using InputError::InputError;
};

/// What ReadOptions::format may be.
std::vector<std::string> format_names();

/// The format of UTF-8 input, from its first record; null if it is blank and no text file. It waits for no more than
/// that record, and reads nothing. `path` is the input's place in its corpus, which a text file takes for its id.
std::unique_ptr<Format> detect_format(Lookahead& source, const std::string& path, const ReadOptions& options);

}  // namespace freshet::input
