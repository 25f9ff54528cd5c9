#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "pipelines/wikitext/site.hpp"

namespace freshet::input {

/// "[[target]]" or "[[target|label]]".
struct Link {
  enum class Role {
    kText,     ///< Its label is part of the sentence.
    kPicture,  ///< Its label is a caption, or empty.
    kHidden,   ///< A category, or the same page in another language.
  };

  Role role = Role::kText;
  std::string title;       ///< Empty unless it leads to another page of this wiki.
  std::string_view label;  ///< Still wikitext.
  std::size_t size = 0;    ///< With its brackets.
};

/// The link at the front of preprocessed wikitext that starts with "[[", unless it is malformed.
std::optional<Link> read_link(std::string_view text, const Site& site);

}  // namespace freshet::input
