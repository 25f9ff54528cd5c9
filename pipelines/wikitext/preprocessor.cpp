#include "pipelines/wikitext/preprocessor.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "operators/language/languages.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/tags.hpp"

namespace freshet::input {
namespace {

/// Words are copied once for each template around them, so beyond this many they are dropped. MediaWiki stops at 100.
constexpr unsigned kMaxTemplateNesting = 100;
/// Breaks the line of the text, but not the line of the markup.
constexpr std::string_view kLineBreak = "&#10;";

/// MediaWiki's own limit.
constexpr std::size_t kMaxVariantNesting = 10;

/// The size of a leading "zh-hans:" or "sr-el:", or 0.
std::size_t variant_code_size(std::string_view rule) {
  static constexpr ByteSet kCode("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-");
  constexpr std::string_view kConverted = "ban crh gan iu kk ku sh shi sr tg tly uz wuu zh";
  const std::size_t start = kSpaces.skip(rule);
  const std::size_t end = kCode.skip(rule, start);
  const std::size_t colon = kSpaces.skip(rule, end);
  if (!rule.substr(colon).starts_with(':')) return 0;
  const std::string_view code = rule.substr(start, end - start);
  return is_listed(to_lower(code.substr(0, code.find('-'))), kConverted) ? colon + 1 : 0;
}

/// What stands for "-{flags|zh-hans:one;zh-hant:another}-", given what is inside the braces. Of Chinese it is the
/// simplified variant, so that one word is counted one way, and otherwise the first.
std::string_view one_variant(std::string_view rules) {
  static constexpr ByteSet kFlags("ADHNRT-; ");
  if (const std::size_t end = kFlags.skip(rules); rules.substr(end).starts_with('|')) {
    const std::string_view flags = rules.substr(0, end);
    if (flags.find_first_of("DHNT-") != kNowhere) return {};  // A rule for the rest of the page, or for its title.
    rules.remove_prefix(end + 1);
    if (flags.find('R') != kNowhere) return rules;
  } else if (const std::size_t bar = rules.find('|');
             bar != kNowhere && trim(rules).starts_with("zh") && rules.substr(0, bar).find(':') == kNowhere) {
    return rules.substr(bar + 1);  // The flags name variants.
  }
  if (const std::size_t arrow = rules.find("=>"); arrow != kNowhere && variant_code_size(rules.substr(arrow + 2)) > 0) {
    return rules.substr(0, arrow);
  }
  std::optional<std::string_view> first;
  for (std::size_t code = 0; (code = variant_code_size(rules)) > 0;) {
    std::size_t end = rules.find(';');
    while (end != kNowhere && kSpaces.skip(rules, end + 1) < rules.size() &&
           variant_code_size(rules.substr(end + 1)) == 0) {
      end = rules.find(';', end + 1);
    }
    const std::string_view text = trim(rules.substr(code, end - code));
    if (is_listed(trim(rules.substr(0, code - 1)), "zh-hans zh-cn")) return text;
    if (!first) first = text;
    rules.remove_prefix(end == kNowhere ? rules.size() : end + 1);
  }
  return first.value_or(rules);
}

class Preprocessor {
 public:
  Preprocessor(std::string_view wikitext, const Templates& templates) : rest_(wikitext), templates_(templates) {
    out_.reserve(wikitext.size());
  }

  std::string run() && {
    static constexpr ByteSet kSyntax("{}<");
    while (copy(kSyntax.find(rest_)), !rest_.empty()) {
      if (rest_[0] == '{') {
        open_braces();
      } else if (rest_[0] == '}') {
        close_braces();
      } else if (rest_.starts_with("<!--")) {
        comment();
      } else {
        tag();
      }
    }
    return std::move(out_);
  }

 private:
  /// A run of "{" in the output that has not been closed.
  struct Opening {
    std::size_t start = 0;
    std::size_t braces = 0;
    unsigned nesting = 0;  ///< Of the templates whose words follow it.
  };

  void copy(std::size_t size) {
    out_.append(rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void open_braces() {
    const std::size_t braces = run_length(rest_);
    if (braces >= 2) open_.push_back({out_.size(), braces});
    if (braces == 1 && out_.ends_with('-')) open_variants();
    copy(braces);
  }

  void close_braces() {
    std::size_t braces = run_length(rest_);
    rest_.remove_prefix(braces);
    while (braces >= 2 && !open_.empty()) braces -= close_innermost(braces);
    if (braces == 1 && rest_.starts_with('-') && !open_variants_.empty()) return close_variants();
    out_.append(braces, '}');
  }

  void open_variants() {
    if (open_variants_.size() == kMaxVariantNesting) open_variants_.erase(open_variants_.begin());
    open_variants_.push_back(out_.size() - 1);
  }

  void close_variants() {
    const std::size_t start = open_variants_.back();
    const std::string text(one_variant(std::string_view(out_).substr(start + 2)));
    rest_.remove_prefix(1);
    cut_output(start);
    out_ += text;
  }

  /// Forgets whatever was opened in the part that goes.
  void cut_output(std::size_t size) {
    out_.resize(size);
    while (!open_variants_.empty() && open_variants_.back() >= size) open_variants_.pop_back();
    while (!open_.empty() && open_.back().start >= size) open_.pop_back();
  }

  /// Two braces make a template, and three a parameter. Returns how many it used.
  std::size_t close_innermost(std::size_t available) {
    Opening& opening = open_.back();
    const std::size_t used = std::min({available, opening.braces, std::size_t{3}});
    const unsigned nesting = opening.nesting + 1;
    const std::string_view call = std::string_view(out_).substr(opening.start + opening.braces);
    const std::string words =
        used == 2 && nesting <= kMaxTemplateNesting ? templates_.expand(call, nesting > 1) : std::string();
    opening.braces -= used;
    const std::size_t kept = opening.start + opening.braces;
    if (opening.braces < 2) open_.pop_back();
    cut_output(kept);
    out_ += words;
    if (!open_.empty() && !words.empty()) open_.back().nesting = std::max(open_.back().nesting, nesting);
    return used;
  }

  void comment() {
    constexpr std::string_view kEnd = "-->";
    rest_.remove_prefix(std::string_view("<!--").size());
    const std::size_t end = comments_close_ ? rest_.find(kEnd) : std::string_view::npos;
    comments_close_ = end != std::string_view::npos;
    if (comments_close_) rest_.remove_prefix(end + kEnd.size());
  }

  void tag() {
    const std::optional<Tag> tag = read_tag(rest_);
    if (!tag || tag->role == Tag::Role::kUnknown) return copy(1);
    rest_.remove_prefix(tag->size);
    if (tag->role == Tag::Role::kBlock) {
      out_ += kLineBreak;
    } else if (tag->role != Tag::Role::kInline) {
      element(*tag);
    }
  }

  void element(const Tag& tag) {
    const std::optional<Content> content = content_of(tag, rest_);
    if (!content) return;
    rest_.remove_prefix(content->size);
    if (tag.role == Tag::Role::kLiteral) literal(content->text);
    if (tag.role == Tag::Role::kGallery) gallery(preprocess(content->text, templates_));
  }

  void literal(std::string_view text) {
    static constexpr ByteSet kMarkup("\n!#'*-:;=[]_{|}");
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool ends_entity = text[at] == ';' && at > 0 && kLettersAndDigits.has(text[at - 1]);
      const bool starts_entity = text[at] == '#' && at > 0 && text[at - 1] == '&';
      if (kMarkup.has(text[at]) && !ends_entity && !starts_entity) {
        out_ += "&#" + std::to_string(text[at]) + ';';
      } else {
        out_ += text[at];
      }
    }
  }

  void gallery(std::string_view lines) {
    while (!lines.empty()) {
      const std::string_view line = take_until(lines, "\n");
      if (const std::size_t bar = line.find('|'); bar != std::string_view::npos) {
        out_.append("[[File:-").append(line.substr(bar)).append(" ]]");
      }
    }
  }

  std::string_view rest_;
  const Templates& templates_;
  std::string out_;
  std::vector<Opening> open_;
  std::vector<std::size_t> open_variants_;  ///< Where each "-{" is in the output.
  bool comments_close_ = true;
};

}  // namespace

std::string preprocess(std::string_view wikitext, const Templates& templates) {
  return Preprocessor(wikitext, templates).run();
}

}  // namespace freshet::input
