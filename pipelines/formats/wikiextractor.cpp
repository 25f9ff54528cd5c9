#include "pipelines/formats/wikiextractor.hpp"

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/html.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kDocumentEnd = "\n</doc>";

std::string_view top_line(std::string_view text) { return text.substr(0, text.find('\n')); }

class DocumentParser final : public Parser {
 public:
  void parse(std::string_view record, ParsedRecords& parsed) override {
    require_utf8(record);
    const std::string_view tag = trim(top_line(record));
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
  explicit ExtractedDocuments(Origin origin) : origin_(std::move(origin)) {}

  std::string_view terminator() const override { return kDocumentEnd; }

  bool is_last_record(std::string_view rest) const override {
    if (!rest.empty()) throw InputError("the file is truncated: its last document has no </doc>");
    return false;
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<DocumentParser>(); }
  Origin origin() const override { return origin_; }

 private:
  Origin origin_;
};

}  // namespace

std::unique_ptr<Format> extracted_documents_format(std::string_view head) {
  return std::make_unique<ExtractedDocuments>(Origin::of_page(attribute_of(top_line(head), "url")));
}

void read_extracted_body(std::string_view body, Article& article) {
  body = trim(body);
  const std::string_view heading = top_line(body);
  if (decode_entities(trim(heading)) == article.title) body = trim(body.substr(heading.size()));
  render_extracted(body, article);
}

}  // namespace freshet::input
