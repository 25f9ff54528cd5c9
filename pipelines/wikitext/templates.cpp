#include "pipelines/wikitext/templates.hpp"

#include <algorithm>

#include "operators/text/scanning.hpp"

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

std::string expand_template(std::string_view call) {
  static constexpr ByteSet kNameEnd("|:");
  const std::size_t name_end = kNameEnd.find(call.substr(0, kMaxNameBytes));
  const Rule* rule = name_end < kMaxNameBytes ? rule_for(trim(call.substr(0, name_end))) : nullptr;
  if (rule == nullptr) return {};
  if (rule->expand == nullptr) return std::string(rule->constant);
  const Arguments arguments = positional_arguments(call.substr(std::min(name_end + 1, call.size())));
  return arguments.empty() ? std::string() : rule->expand(arguments);
}

}  // namespace freshet::input
