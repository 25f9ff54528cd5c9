#pragma once

#include <memory>
#include <string>

#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// A file of text, Markdown or HTML, which is one article whose id is `path`.
///
/// Links lead to titles, but a page knows only the paths of the others. So each page lists its own path as a redirect,
/// and a link arrives whichever file is read first and however a title changes.
std::unique_ptr<Format> article_file_format(std::string path, FileKind kind);

}  // namespace freshet::input
