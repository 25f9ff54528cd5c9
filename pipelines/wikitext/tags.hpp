#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace freshet::input {

/// An HTML tag, or one of MediaWiki's own.
struct Tag {
  enum class Role {
    kUnknown,  ///< Shown as it is written.
    kInline,   ///< Leaves no trace.
    kBlock,    ///< Breaks the line.
    kHidden,   ///< Its content is no prose.
    kLiteral,  ///< Its content is no markup.
    kGallery,  ///< Each line of its content is a file and a caption.
  };

  Role role = Role::kUnknown;
  std::string_view name;  ///< In small letters; empty if unknown.
  std::string_view attributes;
  std::size_t size = 0;  ///< Up to and including its ">".
  bool closes = false;
  bool has_content = false;  ///< It neither closes an element nor ends in "/>".
};

/// The tag at the front of the text, which starts with "<".
std::optional<Tag> read_tag(std::string_view text);

struct Content {
  std::string_view text;
  std::size_t size = 0;  ///< With the closing tag.
};

/// What an element holds, given the text after its opening tag. Nothing if it is not closed before the next of its
/// name opens, which also keeps a page of unclosed tags linear.
std::optional<Content> content_of(const Tag& tag, std::string_view after);

}  // namespace freshet::input
