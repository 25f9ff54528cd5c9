#include "pipelines/wikitext/templates.hpp"

#include <fmt/core.h>
#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <span>
#include <utility>

#include "engine/io/line_reader.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kBuiltInRules =
#include "pipelines/wikitext/templates.inc"
    ;

/// Of a template's name, with the spaces that editors put around it.
constexpr std::size_t kMaxNameBytes = 96;

std::string template_key(std::string_view name) {
  std::string key = fold_case(trim(name));
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// In the form that they have in a date.
std::vector<std::string> month_names(const std::string& language) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::DateFormatSymbols symbols(icu::Locale(language.c_str()), status);
  std::int32_t count = 0;
  const icu::UnicodeString* names = symbols.getMonths(count);
  std::vector<std::string> months;
  for (const icu::UnicodeString& name : std::span(names, static_cast<std::size_t>(count))) {
    name.toUTF8String(months.emplace_back());
  }
  return months;
}

std::string joined(std::span<const std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text.append(text.empty() ? "" : " ").append(trim(part));
  return text;
}

/// "35|km|mi" is 35 km, and "3|to|5|km|mi" is 3 to 5 km.
std::string quantity(std::span<const std::string_view> arguments) {
  const auto is_number = [](std::string_view text) {
    return kDigits.find(text) < text.size() && !kLetters.has(text[0]);
  };
  const bool has_two_numbers = arguments.size() > 3 && is_number(arguments[2]);
  return joined(arguments.first(std::min<std::size_t>(arguments.size(), has_two_numbers ? 4 : 2)));
}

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

/// Those of one call that are not blank.
class Templates::Arguments {
 public:
  explicit Arguments(std::string_view text) {
    static constexpr ByteSet kNameEnd("=[");
    unsigned position = 0;
    for (std::string_view value : split_arguments(text)) {
      const std::size_t end = kNameEnd.find(value);
      const bool is_named = value.substr(end).starts_with('=');
      std::string name = is_named ? std::string(trim(value.substr(0, end))) : std::to_string(++position);
      if (is_named) value = trim(value.substr(end + 1));
      if (trim(value).empty()) continue;
      if (kDigits.skip(name) == name.size()) numbered_.push_back(value);
      by_name_.emplace_back(std::move(name), value);
    }
  }

  std::span<const std::string_view> numbered() const { return numbered_; }

  std::string_view operator[](std::string_view name) const {
    const auto found = std::ranges::find_if(by_name_, [&](const auto& argument) { return argument.first == name; });
    return found == by_name_.end() ? "" : found->second;
  }

 private:
  std::vector<std::string_view> numbered_;
  std::vector<std::pair<std::string, std::string_view>> by_name_;
};

Templates::Templates(std::string_view language)
    : language_(language.empty() || language == "simple" ? "en" : language.substr(0, language.find('-'))),
      months_(month_names(language_)) {
  bool section_applies = true;
  for (std::string_view rest = kBuiltInRules; !rest.empty();) add_line(take_until(rest, "\n"), section_applies);
}

void Templates::read(const std::string& path) {
  LineReader lines(path);
  bool section_applies = true;
  while (const auto line = lines.next()) {
    try {
      add_line(*line, section_applies);
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }
}

void Templates::add_line(std::string_view line, bool& section_applies) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return;
  if (line.starts_with('[') && line.ends_with(']')) {
    section_applies = is_listed(language_, to_lower(line.substr(1, line.size() - 2)));
    return;
  }
  const std::size_t equals = line.find('=', 1);  // One template is named "=".
  if (equals == kNowhere) throw InputError("a rule is a template's name, \"=\" and a pattern, such as: nowrap = $1");
  std::vector<Pattern> patterns;
  for (std::string_view rest = line.substr(equals + 1); !rest.empty();) {
    patterns.push_back(parse_pattern(trim(take_until(rest, "||"))));
  }
  for (std::string_view names = line.substr(0, equals); !names.empty();) {
    std::string key = template_key(take_until(names, ","));
    if (key.empty() || key.size() >= kMaxNameBytes || key.find_first_of("|:{}") != kNowhere) {
      throw InputError(fmt::format("\"{}\" is not a template's name, without its namespace and braces", key));
    }
    if (section_applies) rules_[std::move(key)] = patterns;
  }
}

Templates::Pattern Templates::parse_pattern(std::string_view text) {
  using enum Piece::Kind;
  Pattern pattern;
  for (std::size_t dollar = 0; (dollar = text.find('$')) != kNowhere;) {
    const bool braced = text.substr(dollar + 1).starts_with('{');
    const std::size_t start = dollar + (braced ? 2 : 1);
    const std::size_t end = braced ? text.find('}', start) : kDigits.skip(text, start);
    if (end == start || end == kNowhere) throw InputError("\"$\" needs a number or a {name}; for a dollar write &#36;");
    const std::string_view name = text.substr(start, end - start);
    Piece piece{std::string(text.substr(0, dollar)), kArgument, std::string(name)};
    if (name == "last") piece.kind = kLast;
    if (name == "all") piece.kind = kAll;
    if (name == "quantity") piece.kind = kQuantity;
    if (name.starts_with("month ")) piece = {piece.text, kMonth, std::string(name.substr(name.find(' ') + 1))};
    pattern.push_back(std::move(piece));
    text.remove_prefix(end + (braced ? 1 : 0));
  }
  pattern.push_back({std::string(text)});
  return pattern;
}

const std::vector<Templates::Pattern>* Templates::patterns_of(std::string_view name) const {
  const std::string key = template_key(name);
  auto rule = rules_.find(key);
  if (const std::size_t hyphen = key.find('-'); rule == rules_.end() && hyphen != kNowhere) {
    rule = rules_.find(key.substr(0, hyphen) + "-*");
  }
  return rule == rules_.end() ? nullptr : &rule->second;
}

std::string Templates::value_of(const Piece& piece, const Arguments& arguments) const {
  switch (piece.kind) {
    case Piece::Kind::kArgument:
      return std::string(arguments[piece.argument]);
    case Piece::Kind::kMonth: {
      const std::string_view month = trim(arguments[piece.argument]);
      const std::size_t number = to_number<std::size_t>(month).value_or(0);
      return number >= 1 && number <= months_.size() ? months_[number - 1] : std::string(month);
    }
    case Piece::Kind::kLast:
      return arguments.numbered().empty() ? "" : std::string(arguments.numbered().back());
    case Piece::Kind::kAll:
      return joined(arguments.numbered());
    case Piece::Kind::kQuantity:
      return quantity(arguments.numbered());
    case Piece::Kind::kNothing:
      break;
  }
  return {};
}

std::string Templates::expand(std::string_view call, bool holds_templates) const {
  static constexpr ByteSet kNameEnd("|:");
  constexpr std::size_t kMostGrowth = 64;  // In bytes, for a pattern's own text.
  const std::size_t name_end = kNameEnd.find(call.substr(0, kMaxNameBytes));
  const std::vector<Pattern>* patterns = name_end < kMaxNameBytes ? patterns_of(call.substr(0, name_end)) : nullptr;
  if (patterns == nullptr) return {};
  const Arguments arguments(call.substr(std::min(name_end + 1, call.size())));
  for (const Pattern& pattern : *patterns) {
    std::string text;
    const bool complete = std::ranges::all_of(pattern, [&](const Piece& piece) {
      const std::string value = value_of(piece, arguments);
      text.append(piece.text).append(value);
      return piece.kind == Piece::Kind::kNothing || !value.empty();
    });
    if (complete && (!holds_templates || text.size() <= call.size() + kMostGrowth)) return text;
  }
  return {};
}

}  // namespace freshet::input
