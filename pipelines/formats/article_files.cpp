#include "pipelines/formats/article_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "engine/io/url.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/csv.hpp"
#include "pipelines/formats/front_matter.hpp"
#include "pipelines/formats/html_parser.hpp"
#include "pipelines/formats/markdown_dialects.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/wikitext/page.hpp"

namespace freshet::input {
namespace {

constexpr std::size_t kMaxPageBytes = 16 << 20;
/// Markdown or wikitext that is dense with markup takes up to four times the memory of a text. HTML takes no more.
constexpr std::size_t kPageWeight = 4;

std::string name_of_file(std::string_view path) { return std::string(file_name(without_extension(path))); }

/// The title by which a path is linked to. It starts with a slash, so that it is no page's own title, and has no
/// extension, since a site links to "otter", "otter.md" or "otter.html" alike. A folder stands for its index.
/// A prefix of ids is a folder around its source, so that links stay within that.
std::string path_title(std::string_view path, const FilePlace& from) {
  std::string title = std::filesystem::path("/" + std::string(without_extension(path))).lexically_normal();
  if (const std::string name = to_lower(file_name(title)); name == "index" || name == "_index")
    title.resize(folder_of(title).size());
  if (const std::string_view prefix = from.id_prefix; !prefix.empty()) {
    title = fmt::format("/{}{}", prefix.substr(0, prefix.find_last_not_of('/') + 1), title);
  }
  while (title.size() > 1 && title.ends_with('/')) title.pop_back();
  // In a link, that would start a fragment.
  std::ranges::replace(title, '#', ' ');
  return title;
}

/// The path that an address leads to from another. Nothing if it has a scheme or a host.
std::optional<std::string> resolve_path(std::string address, std::string_view from) {
  std::ranges::replace(address, '\\', '/');
  const std::optional<http::Url> url = http::Url::parse(address);
  if (!url || !url->scheme.empty() || !url->host.empty()) return std::nullopt;
  if (url->path.empty()) return std::string(from);
  // Markdown's renderer escapes a backslash.
  std::string path = url->path;
  std::ranges::replace(path, '\\', '/');
  if (path.ends_with("..")) path += '/';
  return path.starts_with('/') ? path : std::string(folder_of(from)) + path;
}

void add_link(const std::string& path, const FilePlace& from, Article& article) {
  if (path == from.path || std::filesystem::path(path).lexically_normal().native().starts_with("../")) return;
  article.links_out.push_back(kind_of_file(path) == FileKind::kText ? name_of_file(path) : path_title(path, from));
}

/// Of "[[Otter]]", "[[animals/otter]]" or "[[../otter.md]]". A bare name is a title, or a file's in any case.
void add_wiki_link(const std::string& written, const FilePlace& from, Article& article) {
  if (written.find('/') != kNowhere) {
    return add_link(written.starts_with('.') ? std::string(folder_of(from.path)) + written : written, from, article);
  }
  const std::string name = name_of_file(written);
  article.links_out.push_back(name);
  if (normalize_title(to_lower(name)) != normalize_title(name)) article.links_out.push_back(to_lower(name));
}

/// Completes an article with what its page shows. It keeps a title that it has.
void take_page(WebPage page, const FilePlace& place, Article& article) {
  for (const std::string& title : {page.title, page.heading, name_of_file(article.id)}) {
    if (is_blank(article.title) && title.size() <= kMaxTitleBytes) article.title = title;
  }
  article.text = std::move(page.text);
  // They come last, so that a summary is still the page's own start.
  for (const std::string& words : {page.description, page.keywords}) {
    const bool is_boilerplate = place.boilerplate && place.boilerplate->contains(words);
    if (!is_boilerplate && article.text.find(words) == kNowhere) append_line(article.text, words);
  }
  const std::optional<std::string> base = resolve_path(page.base, place.path);
  for (const std::string& address : page.addresses) {
    if (const auto path = base ? resolve_path(address, *base) : std::nullopt) add_link(*path, place, article);
  }
  article.redirects.push_back(path_title(place.path, place));
}

void read_html(std::string_view html, const FilePlace& place, Article& article) {
  WebPage page = read_web_page(html);
  article.tags = csv::items_of(page.keywords, ",;");
  take_page(std::move(page), place, article);
}

/// With a line feed at the end of each line.
std::string with_line_feeds(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    lines += take_until(text, "\r");
    if (text.empty() ? !lines.ends_with('\n') : !text.starts_with('\n')) lines += '\n';
  }
  return lines;
}

void read_markdown(std::string_view source, const FilePlace& place, Article& article) {
  const std::string lines = with_line_feeds(source);
  std::string_view body = lines;
  FrontMatter matter = take_front_matter(body);
  const MarkdownSyntax syntax = is_mdx(place.path) ? MarkdownSyntax::kMdx : MarkdownSyntax::kCommonMark;
  PlainMarkdown markdown = without_dialects(body, syntax);
  WebPage page = read_web_page(html_of(markdown.text, syntax), HtmlSource::kMarkdown);
  page.description = std::move(matter.description);
  page.keywords = fmt::to_string(fmt::join(matter.keywords, ", "));

  article.title = std::move(matter.title);
  article.redirects = std::move(matter.aliases);
  article.tags = std::move(markdown.tags);
  for (const std::string& tag : matter.tags) article.tags.push_back(tag.substr(tag.starts_with('#') ? 1 : 0));
  take_page(std::move(page), place, article);
  for (const std::string& target : markdown.wiki_links) add_wiki_link(target, place, article);
  // A [[link]] names a file, wherever that is.
  if (std::string name = to_lower(name_of_file(article.id)); normalize_title(name) != normalize_title(article.title)) {
    article.redirects.push_back(std::move(name));
  }
}

class FileParser final : public Parser {
 public:
  FileParser(const FilePlace& place, FileKind kind, const Sites* sites) : place_(place), kind_(kind), sites_(sites) {}

  void parse(std::string_view record, ParsedRecords& parsed) override {
    if (is_page(kind_) && record.size() > kMaxPageBytes) {
      throw InputError(fmt::format("the page is longer than the limit of {} MiB", kMaxPageBytes >> 20));
    }
    const std::optional<std::string> decoded = kind_ == FileKind::kHtml ? decode_html(record) : std::nullopt;
    if (decoded) record = *decoded;
    require_utf8(record);
    const std::string& id = place_.id;
    if (!is_utf8(place_.path)) throw InputError("the file's name is not UTF-8");
    if (!is_page(kind_)) {
      const bool is_named_as_text = kind_of_file(id) == FileKind::kText;
      return parsed.add({.id = id,
                         .title = is_named_as_text ? name_of_file(id) : std::string(file_name(id)),
                         .text = std::string(record)});
    }
    if (kind_ == FileKind::kWikitext) {
      // A title may hold a slash, which a file's name has to escape.
      return parsed.add(
          to_article({.id = id, .title = http::unescape(name_of_file(id)), .wikitext = record}, sites_->of({})));
    }
    Article article{.id = id};
    if (kind_ == FileKind::kMarkdown) {
      read_markdown(record, place_, article);
    } else {
      read_html(record, place_, article);
    }
    if (!record.empty()) keep_as_article(article);
    parsed.add(std::move(article));
  }

 private:
  const FilePlace& place_;
  FileKind kind_;
  const Sites* sites_;
};

class ArticleFile final : public Format {
 public:
  ArticleFile(FilePlace place, FileKind kind, std::shared_ptr<const Sites> sites)
      : place_(std::move(place)), kind_(kind), sites_(std::move(sites)) {}

  std::string_view terminator() const override { return {}; }
  std::size_t record_size(std::string_view) const override { return kNowhere; }
  bool is_last_record(std::string_view) const override { return true; }
  std::size_t weight_of(std::string_view record) const override {
    if (!is_page(kind_) || record.size() > kMaxPageBytes) return 0;
    return kind_ == FileKind::kHtml ? record.size() : kPageWeight * record.size();
  }
  std::unique_ptr<Parser> parser() const override { return std::make_unique<FileParser>(place_, kind_, sites_.get()); }

 private:
  FilePlace place_;
  FileKind kind_;
  std::shared_ptr<const Sites> sites_;
};

}  // namespace

std::unique_ptr<Format> article_file_format(FilePlace place, FileKind kind, std::shared_ptr<const Sites> sites) {
  return std::make_unique<ArticleFile>(std::move(place), kind, std::move(sites));
}

}  // namespace freshet::input
