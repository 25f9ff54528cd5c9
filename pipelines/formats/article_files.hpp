#pragma once

#include <memory>
#include <set>
#include <string>

#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/format.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::input {

/// Where a file is in its corpus.
struct FilePlace {
  std::string path;  ///< Which its links start from.
  std::string id;    ///< If it is one article. Without the prefix.
  std::string id_prefix;
  bool among_pages = false;  ///< Or named as a package's notes. Such a file is seldom a corpus.
  /// The descriptions and keywords that its site gives most pages, which say nothing of this one. It may be null.
  std::shared_ptr<const std::set<std::string>> boilerplate;
};

/// A file of text, Markdown, HTML or wikitext, which is one article. Only wikitext needs `sites`.
///
/// Links lead to titles, but a page knows only the paths of the others. So each page lists its own path as a redirect,
/// and a link arrives whichever file is read first and however a title changes.
std::unique_ptr<Format> article_file_format(FilePlace place, FileKind kind, std::shared_ptr<const Sites> sites);

}  // namespace freshet::input
