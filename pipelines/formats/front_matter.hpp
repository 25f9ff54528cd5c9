#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// What the fields at the top of a Markdown file say of it.
struct FrontMatter {
  std::string title;
  std::string description;
  std::vector<std::string> keywords;
  std::vector<std::string> tags;
  std::vector<std::string> aliases;
};

/// Takes YAML between two lines of "---", or TOML between two of "+++", off the front of the text. Prose between two
/// such lines stays. Throws InputError for fields that are malformed.
FrontMatter take_front_matter(std::string_view& markdown);

}  // namespace freshet::input
