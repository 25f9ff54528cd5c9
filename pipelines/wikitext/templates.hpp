#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// Splits at each "|" that is outside a link.
std::vector<std::string_view> split_arguments(std::string_view text);

/// The templates that carry a sentence's own words, each with the wikitext that stands for it. docs/languages.md
/// describes the rules, and templates.inc has those that are built in.
class Templates {
 public:
  /// Those of English, which many wikis have copied, and those of the language with this code.
  explicit Templates(std::string_view language = {});

  /// Adds the rules of a user's file, which replace any of the same name. Throws InputError with the place of a fault.
  void read(const std::string& path);

  /// The wikitext that stands for a template, given what is between its braces. That is nothing for one without a
  /// rule, and then the time does not depend on the size. No argument is repeated if `holds_templates`, since the text
  /// could double at every level.
  std::string expand(std::string_view call, bool holds_templates) const;

 private:
  /// Text as it is, and then what stands in the place of one "$".
  struct Piece {
    enum class Kind { kNothing, kArgument, kMonth, kLast, kAll, kQuantity };

    std::string text;
    Kind kind = Kind::kNothing;
    std::string argument;
  };
  using Pattern = std::vector<Piece>;
  class Arguments;

  static Pattern parse_pattern(std::string_view text);
  void add_line(std::string_view line, bool& section_applies);
  const std::vector<Pattern>* patterns_of(std::string_view name) const;
  std::string value_of(const Piece& piece, const Arguments& arguments) const;

  std::string language_;
  std::vector<std::string> months_;
  std::map<std::string, std::vector<Pattern>, std::less<>> rules_;  ///< By name, case-folded.
};

}  // namespace freshet::input
