#include "pipelines/wikitext/preprocessor.hpp"

#include <algorithm>
#include <vector>

#include "operators/text/scanning.hpp"
#include "pipelines/wikitext/tags.hpp"

namespace freshet::input {
namespace {

using Arguments = std::vector<std::string_view>;

/// Longer than any name below, with the spaces that editors put around it.
constexpr std::size_t kMaxNameBytes = 32;

std::string joined(const Arguments& arguments, std::size_t count, char separator) {
  std::string text;
  for (std::size_t at = 0; at < std::min(count, arguments.size()); ++at) {
    if (at > 0) text += separator;
    text += arguments[at];
  }
  return text;
}

std::string first(const Arguments& arguments) { return std::string(arguments.front()); }
std::string last(const Arguments& arguments) { return std::string(arguments.back()); }
std::string fraction(const Arguments& arguments) { return joined(arguments, arguments.size(), '/'); }

/// "35|km|mi" is 35 km, and "3|to|5|km|mi" is 3 to 5 km.
std::string quantity(const Arguments& arguments) {
  const auto is_number = [](std::string_view text) {
    return kDigits.find(text) < text.size() && !kLetters.has(text[0]);
  };
  const bool has_two_numbers = arguments.size() > 3 && is_number(arguments[2]);
  return joined(arguments, has_two_numbers ? 4 : 2, ' ');
}

struct Rule {
  std::string_view name;
  std::string (*expand)(const Arguments&) = nullptr;
  std::string_view constant;
};

constexpr Rule kRules[] = {{"abbr", first},
                           {"as of", first},
                           {"big", first},
                           {"blockquote", first},
                           {"circa", first},
                           {"em", first},
                           {"formatnum", first},
                           {"ill", first},
                           {"lang-", first},
                           {"nihongo", first},
                           {"nobr", first},
                           {"nobreak", first},
                           {"nowrap", first},
                           {"nts", first},
                           {"quote", first},
                           {"small", first},
                           {"smaller", first},
                           {"strong", first},
                           {"val", first},
                           {"lang", last},
                           {"langx", last},
                           {"transl", last},
                           {"transliteration", last},
                           {"convert", quantity},
                           {"cvt", quantity},
                           {"frac", fraction},
                           {"!", nullptr, "|"},
                           {"=", nullptr, "&#61;"},
                           {"'", nullptr, "&#39;"},
                           {"'s", nullptr, "&#39;s"},
                           {"·", nullptr, " · "},
                           {"mdash", nullptr, "—"},
                           {"nbsp", nullptr, " "},
                           {"ndash", nullptr, "–"},
                           {"snd", nullptr, " – "},
                           {"spaced ndash", nullptr, " – "},
                           {"spaces", nullptr, " "}};

const Rule* rule_for(std::string_view name) {
  const auto* rule = std::ranges::find_if(kRules, [&](const Rule& each) {
    const bool is_family = each.name.ends_with('-');
    return (is_family || name.size() == each.name.size()) && starts_with_any_case(name, each.name);
  });
  return rule == std::end(kRules) ? nullptr : rule;
}

/// Those with no name, a number for a name, or the name "text".
Arguments positional_arguments(std::string_view text) {
  static constexpr ByteSet kNameEnd("=[");
  Arguments arguments;
  for (std::string_view argument : split_arguments(text)) {
    if (const std::size_t end = kNameEnd.find(argument); argument.substr(end).starts_with('=')) {
      const std::string_view name = trim(argument.substr(0, end));
      if (name != "text" && kDigits.skip(name) != name.size()) continue;
      argument.remove_prefix(end + 1);
    }
    if (!trim(argument).empty()) arguments.push_back(argument);
  }
  return arguments;
}

/// The wikitext that stands for a template, given what is between its braces. That is nothing, except for the few
/// templates that carry the sentence's own words; only for those does the time depend on the size.
std::string expand_template(std::string_view call) {
  static constexpr ByteSet kNameEnd("|:");
  const std::size_t name_end = kNameEnd.find(call.substr(0, kMaxNameBytes));
  const Rule* rule = name_end < kMaxNameBytes ? rule_for(trim(call.substr(0, name_end))) : nullptr;
  if (rule == nullptr) return {};
  if (rule->expand == nullptr) return std::string(rule->constant);
  const Arguments arguments = positional_arguments(call.substr(std::min(name_end + 1, call.size())));
  return arguments.empty() ? std::string() : rule->expand(arguments);
}

/// Words are copied once for each template around them, so beyond this many they are dropped. MediaWiki stops at 100.
constexpr unsigned kMaxTemplateNesting = 100;
/// Breaks the line of the text, but not the line of the markup.
constexpr std::string_view kLineBreak = "&#10;";

class Preprocessor {
 public:
  explicit Preprocessor(std::string_view wikitext) : rest_(wikitext) { out_.reserve(wikitext.size()); }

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
    copy(braces);
  }

  void close_braces() {
    std::size_t braces = run_length(rest_);
    rest_.remove_prefix(braces);
    while (braces >= 2 && !open_.empty()) braces -= close_innermost(braces);
    out_.append(braces, '}');
  }

  /// Two braces make a template, and three a parameter. Returns how many it used.
  std::size_t close_innermost(std::size_t available) {
    Opening& opening = open_.back();
    const std::size_t used = std::min({available, opening.braces, std::size_t{3}});
    const unsigned nesting = opening.nesting + 1;
    const std::string_view call = std::string_view(out_).substr(opening.start + opening.braces);
    const std::string words = used == 2 && nesting <= kMaxTemplateNesting ? expand_template(call) : std::string();
    opening.braces -= used;
    out_.resize(opening.start + opening.braces);
    out_ += words;
    if (opening.braces < 2) open_.pop_back();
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
    if (tag.role == Tag::Role::kGallery) gallery(preprocess(content->text));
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
      const std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
      if (const std::size_t bar = line.find('|'); bar != std::string_view::npos) {
        out_.append("[[File:-").append(line.substr(bar)).append(" ]]");
      }
    }
  }

  std::string_view rest_;
  std::string out_;
  std::vector<Opening> open_;
  bool comments_close_ = true;
};

}  // namespace

std::vector<std::string_view> split_arguments(std::string_view text) {
  static constexpr ByteSet kSyntax("|[]");
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  std::size_t depth = 0;
  for (std::size_t at = 0; (at = kSyntax.find(text, at)) < text.size(); ++at) {
    if (text[at] == '[') ++depth;
    if (text[at] == ']' && depth > 0) --depth;
    if (text[at] == '|' && depth == 0) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

std::string preprocess(std::string_view wikitext) { return Preprocessor(wikitext).run(); }

}  // namespace freshet::input
