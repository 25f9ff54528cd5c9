#pragma once

#include <memory>

#include "engine/io/byte_source.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// A MediaWiki XML export of any schema. Looks ahead at the header, for the wiki's language and namespaces.
std::unique_ptr<Format> xml_dump_format(Lookahead& source, const IngestOptions& options);

}  // namespace freshet::input
