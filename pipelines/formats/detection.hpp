#pragma once

#include <memory>
#include <string>

#include "engine/io/byte_source.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// The format of UTF-8 input, from its name and its first record; null if it is blank and no article's file. It waits
/// for no more than that record, and reads only a table's header. `path` is the input's place in its corpus, which the
/// file of one article takes for its id.
std::unique_ptr<Format> detect_format(Lookahead& source, const std::string& path, const IngestOptions& options);

}  // namespace freshet::input
