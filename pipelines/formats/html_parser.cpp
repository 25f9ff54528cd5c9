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
#include <span>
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

/// Before 2.14 libxml2 splits a page into tags by the rules of HTML 4.
constexpr bool kSplitsAsHtml4 = LIBXML_VERSION < 21400;
/// Put after an attribute's name such as @click or [value], whose value it would take for more markup. It is given no
/// other carriage return, so this can be taken out of a text again.
constexpr std::string_view kPlainName = "\r_";

/// Whether the "=" at `at` is between such a name and a quote.
bool follows_odd_name(std::string_view html, std::size_t at) {
  static constexpr ByteSet kInName("-_.:");
  static constexpr ByteSet kQuotes("\"'");
  if (at + 1 == html.size() || !kQuotes.has(html[at + 1])) return false;
  while (at > 0 && (kLettersAndDigits.has(html[at - 1]) || kInName.has(html[at - 1]))) --at;
  return at > 0 && !kSpaces.has(html[at - 1]) && !kQuotes.has(html[at - 1]);
}

/// `opening` is such as "<p" or "</p".
bool starts_with_tag(std::string_view html, std::string_view opening) {
  static constexpr ByteSet kAfterName(" \t\r\n/>");
  return starts_with_any_case(html, opening) && html.size() > opening.size() && kAfterName.has(html[opening.size()]);
}

/// The size, up to its end tag, of a leading <title> or <textarea>, in which "<" is text. 0 for anything else, such as
/// the mere mention of one in a script or a comment.
std::size_t plain_text_size(std::string_view html) {
  constexpr std::pair<std::string_view, std::string_view> kTags[] = {{"<title", "</title"},
                                                                     {"<textarea", "</textarea"}};
  for (const auto& [opening, closing] : kTags) {
    if (!starts_with_tag(html, opening)) continue;
    for (std::size_t at = 0; (at = html.find('<', at + 1)) != kNowhere;) {
      if (starts_with_tag(html.substr(at), closing)) return at;
      if (starts_with_tag(html.substr(at), opening) || starts_with_tag(html.substr(at), "</script")) break;
    }
  }
  return 0;
}

/// A page in the form in which libxml2 reads it as a browser would. It would stop at a zero, and drop a form feed.
std::string to_parser(std::string_view html) {
  static constexpr ByteSet kChanged({"&<=\r\f\x7F\0", 7});
  std::string out;
  out.reserve(html.size());
  for (std::size_t from = 0, plain_end = 0;;) {
    const std::size_t at = kChanged.find(html, from);
    out += html.substr(from, at - from);
    if (at == html.size()) return out;
    from = at + 1;
    const std::string_view rest = html.substr(at);
    if (rest[0] == '=') {
      out.append(kSplitsAsHtml4 && follows_odd_name(html, at) ? kPlainName : "") += '=';
    } else if (rest[0] == '<' && at < plain_end) {
      out.append(1, kAmpersand) += "lt;";
    } else if (rest[0] == '<') {
      out += '<';
      plain_end = at + plain_text_size(rest);
      if (starts_with_tag(rest, "</br")) ++from;
    } else if (rest[0] == '&') {
      out += kAmpersand;
    } else {
      out += rest[0] == '\r' ? '\n' : ' ';
    }
  }
}

std::string from_parser(std::string_view given) {
  std::string text;
  while (!given.empty()) text += take_until(given, kPlainName);
  if (text.find(kAmpersand) == kNowhere) return text;
  std::ranges::replace(text, kAmpersand, '&');
  return decode_entities(text, Semicolon::kOptional);
}

/// The blocks that are new in HTML5.
constexpr std::string_view kNewBlocks[] = {"article", "aside",  "details", "dialog", "figure", "footer",
                                           "header",  "hgroup", "main",    "nav",    "search", "section"};

/// Those without content that are new in it.
constexpr std::string_view kNewVoidElements[] = {"embed", "source", "track", "wbr"};

/// Whether HTML5 ends an element at the start of another, where libxml2 does not.
bool is_ended_by(std::string_view element, std::string_view next) {
  return element == "p" ? is_one_of(next, kNewBlocks) : next == "rb" && (element == "rt" || element == "rp");
}

/// One run of libxml2's streaming parser.
class SaxParser {
 public:
  SaxParser(std::string_view html, HtmlHandler& handler) : html_(to_parser(html)), handler_(handler) {
    if (!context_) throw std::bad_alloc();
    context_->_private = this;
    htmlSAXHandler& sax = *context_->sax = {};
    sax.startElement = call<&SaxParser::open>;
    sax.endElement = call<&SaxParser::close>;
    sax.characters = sax.ignorableWhitespace = call<&SaxParser::add_text>;
    sax.initialized = XML_SAX2_MAGIC;
    sax.serror = call<&SaxParser::note_error>;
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
    return static_cast<int>(move_bytes(parser.unread_, {into, static_cast<std::size_t>(room)}));
  }

  void open(const xmlChar* name, const xmlChar** attributes) {
    for (int count = 0; attributes != nullptr && attributes[2 * count] != nullptr; ++count) {
      if (count == kMaxAttributes) throw InputError(fmt::format("a tag is past the limit of {} attributes", count));
    }
    flush_text();
    const HtmlTag tag(reinterpret_cast<const char*>(name), reinterpret_cast<const char* const*>(attributes));
    for (std::size_t depth = open_.size(); depth > 0 && is_ended_by(name_at(depth - 1), tag.name());) end_from(--depth);
    handler_.open(tag);
    open_.push_back(1);
    if (is_one_of(tag.name(), kNewVoidElements)) end_from(open_.size() - 1);
    if (open_.size() > kMaxOpenElements) forget_middle_element();
  }

  /// libxml2 passes over an end tag such as </header> if a <div> is still open within that element.
  void note_error(const xmlError* error) {
    const bool is_mismatch = error->code == XML_ERR_TAG_NAME_MISMATCH && error->str1 != nullptr;
    if (is_mismatch && is_one_of(error->str1, kNewBlocks)) end_innermost(error->str1);
  }

  void end_innermost(std::string_view name) {
    for (std::size_t depth = open_.size(); depth-- > 0;) {
      if (open_[depth] > 0 && name_at(depth) == name) return end_from(depth);
    }
  }

  std::string_view name_at(std::size_t depth) const {
    return std::cmp_less(depth, context_->nameNr) ? reinterpret_cast<const char*>(context_->nameTab[depth]) : "";
  }

  /// Ends the element at that depth and those within it, whether or not libxml2 has.
  void end_from(std::size_t depth) {
    flush_text();
    for (std::size_t& count : std::span(open_).subspan(depth)) {
      for (; count > 0; --count) handler_.close();
    }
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
    // The end tag that it takes for that of an ended <div> is an outer one's.
    if (open_.back() == 0 && name_at(open_.size() - 1) == "div") end_innermost("div");
    end_from(open_.size() - 1);
    open_.pop_back();
  }

  void add_text(const xmlChar* text, int size) { text_.append(reinterpret_cast<const char*>(text), size); }

  /// Before 2.14, such comments as Word's <![if !vml]> come as text.
  void flush_text() {
    for (std::string_view rest = text_; !rest.empty(); take_until(rest, ">")) {
      handler_.text(from_parser(take_until(rest, "<!")));
    }
    text_.clear();
  }

  const std::string html_;
  std::string_view unread_ = html_;
  HtmlHandler& handler_;
  std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> context_{htmlNewParserCtxt(), htmlFreeParserCtxt};
  /// For each element of libxml2's stack, how many end with it: itself and those forgotten around it, or 0 if
  /// it has ended already.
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
  return pair == nullptr || pair[1] == nullptr ? "" : from_parser(trim(pair[1]));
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
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.data(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString decoded(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status)) throw InputError("the page is not in the encoding that it declares; save it as UTF-8");
  std::string text;
  return decoded.toUTF8String(text);
}

}  // namespace freshet::input
