#include "pipelines/formats/html_parser.hpp"

// libxml2 has no other way to its stack and its count of attributes than fields which 2.14 calls deprecated.
#define XML_DEPRECATED_MEMBER

#include <fmt/core.h>
#include <libxml/HTMLparser.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/escapes.hpp"

namespace freshet::input {
namespace {

/// libxml2 compares each attribute with those before it.
constexpr int kMaxAttributes = 1000;
/// It also compares each end tag with the open elements, so it is made to forget those beyond this number.
constexpr std::size_t kMaxOpenElements = 128;
/// What it is given for "&", so that the entities are left to us: before 2.14 it knows only those of HTML 4.
constexpr char kAmpersand = '\x7F';

/// It would stop at a zero, and drop a form feed.
char to_parser(char c) {
  if (c == '&') return kAmpersand;
  return c == kAmpersand || c == '\0' || c == '\f' ? ' ' : c;
}

std::string from_parser(std::string text) {
  if (text.find(kAmpersand) == kNowhere) return text;
  std::ranges::replace(text, kAmpersand, '&');
  return decode_entities(text, Semicolon::kOptional);
}

/// One run of libxml2's streaming parser.
class SaxParser {
 public:
  SaxParser(std::string_view html, HtmlHandler& handler) : unread_(html), handler_(handler) {
    if (!context_) throw std::bad_alloc();
    context_->_private = this;
    htmlSAXHandler& sax = *context_->sax = {};
    sax.startElement = call<&SaxParser::open>;
    sax.endElement = call<&SaxParser::close>;
    sax.characters = sax.ignorableWhitespace = call<&SaxParser::add_text>;
    sax.cdataBlock = [](void*, const xmlChar*, int) {};
  }

  void run() {
    constexpr int kOptions = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                             HTML_PARSE_IGNORE_ENC | static_cast<int>(XML_PARSE_HUGE);
    htmlCtxtReadIO(context_.get(), read, nullptr, this, nullptr, "UTF-8", kOptions);
    if (failure_) std::rethrow_exception(failure_);
    flush_text();
    while (!open_.empty()) close(nullptr);
  }

 private:
  /// No exception may pass through the library's frames.
  template <auto Method, class... Arguments>
  static void call(void* context, Arguments... arguments) {
    SaxParser& parser = *static_cast<SaxParser*>(static_cast<htmlParserCtxt*>(context)->_private);
    try {
      if (!parser.failure_) (parser.*Method)(arguments...);
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }

  /// Ends the input amid a tag that is far past the limit, which open() then refuses.
  static int read(void* from, char* into, int room) {
    SaxParser& parser = *static_cast<SaxParser*>(from);
    if (parser.failure_ || parser.context_->maxatts > 8 * kMaxAttributes) return 0;
    const std::size_t size = move_bytes(parser.unread_, {into, static_cast<std::size_t>(room)});
    std::transform(into, into + size, into, to_parser);
    return static_cast<int>(size);
  }

  void open(const xmlChar* name, const xmlChar** attributes) {
    for (int count = 0; attributes != nullptr && attributes[2 * count] != nullptr; ++count) {
      if (count == kMaxAttributes) throw InputError(fmt::format("a tag is past the limit of {} attributes", count));
    }
    flush_text();
    handler_.open({reinterpret_cast<const char*>(name), reinterpret_cast<const char* const*>(attributes)});
    open_.push_back(1);
    if (open_.size() > kMaxOpenElements) forget_middle_element();
  }

  /// Unclosed tags pile up between a page's outline and its current paragraph.
  void forget_middle_element() {
    constexpr std::size_t kMiddle = kMaxOpenElements / 2;
    if (std::ssize(open_) != context_->nameNr) return;
    std::shift_left(context_->nameTab + kMiddle, context_->nameTab + context_->nameNr--, 1);
    open_[kMiddle + 1] += open_[kMiddle];
    open_.erase(open_.begin() + kMiddle);
  }

  void close(const xmlChar* /*name*/) {
    if (open_.empty()) return;
    flush_text();
    for (; open_.back() > 0; --open_.back()) handler_.close();
    open_.pop_back();
  }

  void add_text(const xmlChar* text, int size) { text_.append(reinterpret_cast<const char*>(text), size); }

  /// Before 2.14, such comments as Word's <![if !vml]> come as text.
  void flush_text() {
    for (std::string_view rest = text_; !rest.empty(); take_until(rest, ">")) {
      handler_.text(from_parser(std::string(take_until(rest, "<!"))));
    }
    text_.clear();
  }

  std::string_view unread_;
  HtmlHandler& handler_;
  std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> context_{htmlNewParserCtxt(), htmlFreeParserCtxt};
  /// For each element of libxml2's stack, how many end with it: itself, and those forgotten around it.
  std::vector<std::size_t> open_;
  std::string text_;  ///< Since the last tag.
  std::exception_ptr failure_;
};

/// The name of an encoding that follows `key` in a declaration, in small letters.
std::string label_after(std::string_view key, std::string_view declaration) {
  static constexpr ByteSet kAroundLabel(" \t\r\n=;\"'");
  const std::string text = to_lower(declaration);
  const std::size_t start = kAroundLabel.skip(text, std::min(text.find(key), text.size()) + key.size());
  return start < text.size() ? text.substr(start, kAroundLabel.find(text, start) - start) : "";
}

struct EncodingFinder final : HtmlHandler {
  void open(const HtmlTag& tag) override {
    if (tag.name() != "meta" || !label.empty()) return;
    label = tag.has("http-equiv") ? label_after("charset", tag["content"]) : tag["charset"];
  }

  std::string label;
};

/// ICU's name of the encoding that a page declares. Empty if it declares none that is known.
std::string_view declared_encoding(std::string bytes) {
  std::ranges::replace_if(
      bytes, [](unsigned char c) { return c >= 0x80; }, '?');
  EncodingFinder finder;
  if (bytes.starts_with("<?xml")) finder.label = label_after("encoding", bytes.substr(0, bytes.find('>')));
  parse_html(bytes, finder);
  UErrorCode status = U_ZERO_ERROR;
  const char* const name = ucnv_getAlias(finder.label.c_str(), 0, &status);
  if (name == nullptr) return {};
  // Browsers take these for their supersets, and pages rely on that.
  constexpr std::pair<const char*, const char*> kSupersets[] = {
      {"us-ascii", "windows-1252"}, {"iso-8859-1", "windows-1252"}, {"iso-8859-9", "windows-1254"},
      {"gb2312", "gb18030"},        {"euc-kr", "windows-949"},      {"iso-8859-11", "windows-874"}};
  for (const auto& [label, superset] : kSupersets) {
    const char* const subset = ucnv_getAlias(label, 0, &status);
    if (subset != nullptr && std::string_view(name) == subset) return superset;
  }
  return name;
}

}  // namespace

const char* const* HtmlTag::find(std::string_view attribute) const {
  for (const char* const* pair = attributes_; pair != nullptr && *pair != nullptr; pair += 2) {
    if (*pair == attribute) return pair;
  }
  return nullptr;
}

std::string HtmlTag::operator[](std::string_view attribute) const {
  const char* const* pair = find(attribute);
  return pair == nullptr || pair[1] == nullptr ? "" : from_parser(std::string(trim(pair[1])));
}

void parse_html(std::string_view html, HtmlHandler& handler) {
  static std::once_flag started;
  std::call_once(started, xmlInitParser);
  SaxParser(html, handler).run();
}

std::optional<std::string> decode_html(std::string_view bytes) {
  // An editor that saves a page as UTF-8 leaves its old declaration. ISO 2022 is ASCII with escapes.
  if (is_utf8(bytes) && (bytes.find('\x1B') == kNowhere || !is_ascii(bytes))) return std::nullopt;
  const std::string_view encoding = declared_encoding(std::string(bytes));
  if (encoding.empty() || encoding.starts_with("UTF-")) return std::nullopt;
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()), encoding.data()).toUTF8String(text);
}

}  // namespace freshet::input
