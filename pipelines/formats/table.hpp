#pragma once

#include <memory>
#include <string_view>

#include "engine/io/byte_source.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// Whether one of the first rows is a header that names a column of text and a column of ids or titles.
bool has_table_header(std::string_view head, const IngestOptions& options);

/// CSV or TSV. It reads the source past the header, and throws UnknownFormat without one.
std::unique_ptr<Format> table_format(Lookahead& source, const IngestOptions& options);

}  // namespace freshet::input
