#pragma once

#include <memory>

#include "engine/io/byte_source.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// JSON of every kind that freshet reads. Looks ahead at the first record, for the layout and the language. Unless the
/// options name a format or fields, each record is read by its own shape.
std::unique_ptr<Format> json_format(Lookahead& source, const IngestOptions& options);

/// Whether the input starts with a JSON object that has a field, or with an array of such.
bool starts_with_json_record(Lookahead& source);

}  // namespace freshet::input
