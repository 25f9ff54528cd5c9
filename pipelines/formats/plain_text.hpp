#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// WikiExtractor's `<doc>` files, given how one starts.
std::unique_ptr<Format> extracted_documents_format(std::string_view head);

/// The text and links of a body that WikiExtractor wrote, less the title that some of its versions put first.
void read_extracted_body(std::string_view body, Article& article);

/// A file that is one article. Its id is `path`, and its title the file's name less ".txt".
std::unique_ptr<Format> text_file_format(std::string path);

/// Whether a name ends in ".txt", or does once it is unpacked.
bool is_text_file_name(std::string_view name);

}  // namespace freshet::input
