#pragma once

#include <string_view>

// What the name of a file says of it. Each function takes a path, and ignores letter case.

namespace freshet::input {

enum class FileKind {
  kUnnamed,  ///< It has no extension.
  kDump,     ///< Or any other compressed file.
  kTable,
  kText,
  kMarkdown,
  kHtml,
  kWikitext,
  kOther,
};

/// By its extension, or by the one before that of gzip, bzip2 or zstd.
FileKind kind_of_file(std::string_view path);

inline bool is_page(FileKind kind) {
  return kind == FileKind::kMarkdown || kind == FileKind::kHtml || kind == FileKind::kWikitext;
}
/// Whether such a file is one article.
inline bool is_article_file(FileKind kind) { return kind == FileKind::kText || is_page(kind); }

std::string_view file_name(std::string_view path);
/// With its last slash, or empty.
std::string_view folder_of(std::string_view path);
/// Less the extension of gzip, bzip2 or zstd.
std::string_view without_compression(std::string_view path);
/// Less the extensions that make it a table, a text or a page.
std::string_view without_extension(std::string_view path);

bool is_mdx(std::string_view path);
/// Whether it is named as JSON, XML, Parquet or an archive, compressed or not.
bool is_named_as_dump(std::string_view path);
/// Whether it is damaged rather than stray if it cannot be read. Among pages only JSON Lines and Parquet are, and
/// elsewhere any dump or compressed file.
bool must_be_corpus(std::string_view path, bool among_pages);
/// Whether it only accompanies a corpus: a hidden file, a dump's index or checksums.
bool is_companion(std::string_view path);
/// Whether it is named as what describes a folder, such as README.md, index.html or NEWS.gz.
bool describes_folder(std::string_view path);
inline bool is_front_page(std::string_view path) { return is_page(kind_of_file(path)) && describes_folder(path); }
/// Whether it is no corpus if it lies among pages: a picture, a script, a site map.
bool is_attachment(std::string_view path);

}  // namespace freshet::input
