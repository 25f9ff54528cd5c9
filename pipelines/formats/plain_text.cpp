#include "pipelines/formats/plain_text.hpp"

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/html.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kDocumentEnd = "\n</doc>";

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

class DocumentParser final : public Parser {
 public:
  void parse(std::string_view record, ParsedRecords& parsed) override {
    require_utf8(record);
    const std::string_view tag = trim(first_line(record));
    constexpr std::string_view kTitle = " title=\"";
    constexpr std::string_view kTagEnd = "\">";
    const std::size_t title = tag.find(kTitle);
    if (!tag.starts_with("<doc ") || title == kNowhere || !tag.substr(title + kTitle.size()).ends_with(kTagEnd)) {
      throw InputError(R"(a document must start with <doc id="..." title="...">)");
    }
    const std::string_view body = record.substr(tag.size(), record.size() - tag.size() - kDocumentEnd.size());
    if (body.find("\n<doc id=") != kNowhere) throw InputError("the document has no </doc>");
    // Quotes in a title are not escaped, so it runs to the end of the tag.
    const std::string_view name = tag.substr(0, tag.size() - kTagEnd.size()).substr(title + kTitle.size());
    Article article{.id = std::string(attribute_of(tag, "id")), .title = decode_entities(name)};
    read_extracted_body(body, article);
    parsed.add(std::move(article));
  }
};

class ExtractedDocuments final : public Format {
 public:
  explicit ExtractedDocuments(std::string language) : language_(std::move(language)) {}

  std::string_view terminator() const override { return kDocumentEnd; }

  bool is_last_record(std::string_view rest) const override {
    if (!rest.empty()) throw InputError("the file is truncated: its last document has no </doc>");
    return false;
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<DocumentParser>(); }
  std::string language() const override { return language_; }

 private:
  std::string language_;
};

/// Where ".txt" is in a name, or npos.
std::size_t text_extension(std::string_view name) {
  for (const std::string_view ending : {".txt", ".txt.gz", ".txt.bz2", ".txt.zst"}) {
    const std::size_t at = name.size() - ending.size();
    if (name.size() > ending.size() && starts_with_any_case(name.substr(at), ending)) return at;
  }
  return kNowhere;
}

class TextParser final : public Parser {
 public:
  explicit TextParser(std::string_view path) : path_(path) {}

  void parse(std::string_view record, ParsedRecords& parsed) override {
    require_utf8(record);
    if (!is_utf8(path_)) throw InputError("the file's name is not UTF-8");
    const std::string_view name = path_.substr(path_.rfind('/') + 1);
    parsed.add({.id = std::string(path_),
                .title = std::string(name.substr(0, text_extension(name))),
                .text = std::string(record)});
  }

 private:
  std::string_view path_;
};

class TextFile final : public Format {
 public:
  explicit TextFile(std::string path) : path_(std::move(path)) {}

  std::string_view terminator() const override { return {}; }
  std::size_t record_size(std::string_view) const override { return kNowhere; }
  bool is_last_record(std::string_view) const override { return true; }
  std::unique_ptr<Parser> parser() const override { return std::make_unique<TextParser>(path_); }

 private:
  std::string path_;
};

}  // namespace

std::unique_ptr<Format> extracted_documents_format(std::string_view head) {
  return std::make_unique<ExtractedDocuments>(language_of_url(attribute_of(first_line(head), "url")));
}

void read_extracted_body(std::string_view body, Article& article) {
  body = trim(body);
  const std::string_view heading = first_line(body);
  if (decode_entities(trim(heading)) == article.title) body = trim(body.substr(heading.size()));
  render_extracted(body, article);
}

std::unique_ptr<Format> text_file_format(std::string path) { return std::make_unique<TextFile>(std::move(path)); }

bool is_text_file_name(std::string_view name) { return text_extension(name) != kNowhere; }

}  // namespace freshet::input
