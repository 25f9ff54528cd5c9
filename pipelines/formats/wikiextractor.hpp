#pragma once

#include <memory>
#include <string_view>

#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// WikiExtractor's `<doc>` files, given how one starts.
std::unique_ptr<Format> extracted_documents_format(std::string_view head);

/// The text and links of a body that WikiExtractor wrote, less the title that some of its versions put first.
void read_extracted_body(std::string_view body, Article& article);

}  // namespace freshet::input
