#include "pipelines/formats/front_matter.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <optional>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/csv.hpp"

namespace freshet::input {
namespace {

/// A field's one value, or those of its list.
struct FieldValue {
  std::vector<std::string> items() const { return list.empty() ? csv::items_of(scalar, ",") : list; }

  std::string scalar;
  std::vector<std::string> list;
};

void set_field(FrontMatter& matter, std::string_view key, const FieldValue& value) {
  const std::string name = to_lower(key);
  if (name == "title") matter.title = trim(value.scalar);
  if (name == "description") matter.description = trim(value.scalar);
  if (name == "keywords") matter.keywords = value.items();
  if (name == "tags") matter.tags = value.items();
  if (name == "aliases") matter.aliases = value.items();
}

/// Whether the text starts with a name and that mark, as fields do and prose seldom does.
bool starts_as_field(std::string_view text, char mark) {
  return trim(text.substr(kLetters.skip(text, kSpaces.skip(text)))).starts_with(mark);
}

/// yaml-cpp turns the escapes \_ and \N, which PyYAML writes for two kinds of white space, into bytes of Latin-1.
std::string text_of(const YAML::Node& node) {
  const std::string& scalar = node.Scalar();
  std::string text;
  for (std::size_t at = 0; at < scalar.size();) {
    const std::size_t start = at;
    const char32_t c = next_code_point(scalar, at);
    append_code_point(text, c == U'\uFFFD' && at == start + 1 ? U' ' : c);
  }
  return text;
}

/// Empty unless it is a string or a whole number.
std::string text_of(const toml::node& node) {
  if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
  return node.value_or(std::string());
}

std::optional<FrontMatter> read_yaml(const std::string& text) try {
  const YAML::Node fields = YAML::Load(text);
  if (!fields.IsMap()) return std::nullopt;
  FrontMatter matter;
  for (const auto& field : fields) {
    FieldValue value{text_of(field.second)};
    // A Python set is written as a map's keys.
    for (const auto& item : field.second) {
      value.list.push_back(field.second.IsMap() ? text_of(item.first) : text_of(item));
    }
    std::erase(value.list, "");
    set_field(matter, text_of(field.first), value);
  }
  return matter;
} catch (const YAML::Exception& error) {
  if (!starts_as_field(text, ':')) return std::nullopt;
  throw InputError(fmt::format("the front matter is not valid YAML ({}, in its line {})", error.msg, error.mark.line));
}

void set_fields(FrontMatter& matter, const toml::table& fields) {
  for (const auto& [key, field] : fields) {
    FieldValue value{text_of(field)};
    if (field.is_array()) {
      for (const toml::node& item : *field.as_array()) value.list.push_back(text_of(item));
    }
    set_field(matter, key.str(), value);
    // Zola has its tags there.
    if (key.str() == "taxonomies" && field.is_table()) set_fields(matter, *field.as_table());
  }
}

std::optional<FrontMatter> read_toml(const std::string& text) try {
  FrontMatter matter;
  set_fields(matter, toml::parse(text));
  return matter;
} catch (const toml::parse_error& error) {
  if (!starts_as_field(text, '=')) return std::nullopt;
  throw InputError(fmt::format("the front matter is not valid TOML ({}, in its line {})", error.description(),
                               error.source().begin.line - 1));
}

}  // namespace

FrontMatter take_front_matter(std::string_view& markdown) {
  std::string_view rest = markdown.substr(kSpaces.skip(markdown));
  const std::string_view fence = trim(take_until(rest, "\n"));
  if (fence != "---" && fence != "+++") return {};
  std::string fields = "\n";
  while (!rest.empty()) {
    const std::string_view line = take_until(rest, "\n");
    // An indented fence is part of a value.
    if ((trim(line) == fence || (trim(line) == "..." && fence == "---")) && !kSpaces.has(line.front())) {
      const std::optional<FrontMatter> matter = fence == "---" ? read_yaml(fields) : read_toml(fields);
      if (matter) markdown = rest;
      return matter.value_or(FrontMatter());
    }
    fields.append(line) += '\n';
  }
  return {};
}

}  // namespace freshet::input
