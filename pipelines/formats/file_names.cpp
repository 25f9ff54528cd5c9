#include "pipelines/formats/file_names.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::input {
namespace {

/// With its dot, and as it is written.
std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == 0 || dot == kNowhere ? "" : name.substr(dot);
}

/// In small letters, and before that of any compression.
std::string inner_extension(std::string_view path) { return to_lower(extension_of(without_compression(path))); }

}  // namespace

std::string_view without_compression(std::string_view path) {
  constexpr std::string_view kCompressions[] = {".gz", ".bz2", ".zst"};
  const std::string_view extension = extension_of(path);
  return is_one_of(to_lower(extension), kCompressions) ? path.substr(0, path.size() - extension.size()) : path;
}

FileKind kind_of_file(std::string_view path) {
  using enum FileKind;
  constexpr std::pair<std::string_view, FileKind> kKinds[] = {
      {".csv", kTable},         {".tsv", kTable},     {".txt", kText},          {".md", kMarkdown},
      {".markdown", kMarkdown}, {".mdx", kMarkdown},  {".html", kHtml},         {".htm", kHtml},
      {".xhtml", kHtml},        {".wiki", kWikitext}, {".wikitext", kWikitext}, {".mediawiki", kWikitext}};
  const std::string extension = inner_extension(path);
  for (const auto& [known, kind] : kKinds) {
    if (extension == known) return kind;
  }
  if (must_be_corpus(path, /*among_pages=*/false)) return kDump;
  return extension.empty() ? kUnnamed : kOther;
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string_view without_extension(std::string_view path) {
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::kDump || kind == FileKind::kOther) return path;
  path = without_compression(path);
  return path.substr(0, path.size() - extension_of(path).size());
}

bool is_mdx(std::string_view path) { return inner_extension(path) == ".mdx"; }

bool is_named_as_dump(std::string_view path) {
  constexpr std::string_view kExtensions[] = {".json", ".jsonl", ".ndjson", ".xml", ".parquet",
                                              ".tar",  ".tgz",   ".xz",     ".7z",  ".zip"};
  const std::string extension = inner_extension(path);
  return is_one_of(extension, kExtensions) || extension.starts_with(".xml-p") ||
         (extension.empty() && file_name(path).starts_with("wiki_"));
}

bool must_be_corpus(std::string_view path, bool among_pages) {
  constexpr std::string_view kOnlyOfCorpora[] = {".jsonl", ".ndjson", ".parquet"};
  if (among_pages) return is_one_of(inner_extension(path), kOnlyOfCorpora);
  return is_named_as_dump(path) || without_compression(path) != path;
}

bool is_companion(std::string_view path) {
  constexpr std::string_view kNames[] = {"_success", "dumpstatus.json", "dumpruninfo.json", "dumpspecialfiles.json"};
  constexpr std::string_view kExtensions[] = {".md5", ".sha1", ".sha256", ".sha512", ".crc", ".asc", ".sig"};
  constexpr std::string_view kParts[] = {"md5sums", "sha1sums", "sha256sums", "sha512sums", "multistream-index"};
  const std::string name = to_lower(file_name(path));
  return name.starts_with('.') || name.ends_with("-rss.xml") || is_one_of(name, kNames) ||
         is_one_of(extension_of(name), kExtensions) ||
         std::ranges::any_of(kParts, [&](std::string_view part) { return name.find(part) != kNowhere; });
}

bool describes_folder(std::string_view path) {
  constexpr std::string_view kNames[] = {"changelog", "index", "licence", "license", "readme", "status"};
  // As pages, these are often about something else.
  constexpr std::string_view kOfPackages[] = {"authors", "changes", "copying", "copyright", "news", "thanks", "todo"};
  const std::string name = to_lower(file_name(path).substr(0, file_name(path).find('.')));
  if (is_page(kind_of_file(path))) return is_one_of(name, kNames);
  return !is_named_as_dump(path) && (is_one_of(name, kNames) || is_one_of(name, kOfPackages));
}

bool is_attachment(std::string_view path) {
  constexpr std::string_view kExtensions[] = {
      ".avif", ".bmp",  ".css",  ".doc",  ".docx", ".eot",    ".gif",  ".ico",  ".inv",  ".ipynb", ".jpeg",
      ".jpg",  ".js",   ".map",  ".mjs",  ".mov",  ".mp3",    ".mp4",  ".ods",  ".odt",  ".ogg",   ".otf",
      ".pdf",  ".png",  ".pptx", ".svg",  ".toml", ".ttf",    ".wav",  ".webm", ".webp", ".woff",  ".woff2",
      ".xls",  ".xlsx", ".yaml", ".yml",  ".zip",  ".canvas", ".base", ".7z",   ".xz",   ".epub",  ".jar",
      ".whl",  ".odp",  ".m4a",  ".flac", ".mkv",  ".heic",   ".tif",  ".tiff"};
  constexpr std::string_view kOfSites[] = {"atom.xml",     "feed.xml",          "index.xml",
                                           "rss.xml",      "manifest.json",     "package-lock.json",
                                           "package.json", "search_index.json", "robots.txt"};
  const std::string name = to_lower(file_name(path));
  return is_one_of(extension_of(name), kExtensions) || is_one_of(name, kOfSites) ||
         (name.starts_with("sitemap") && is_named_as_dump(name));
}

}  // namespace freshet::input
