#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// MDX has JavaScript in braces, and no indented code.
enum class MarkdownSyntax { kCommonMark, kMdx };

/// What a byte of Markdown is part of.
enum class MarkdownPart : std::uint8_t { kMarkup, kProse, kCode };

/// One for each byte. Throws InputError for a table that would be rendered out of all proportion.
std::vector<MarkdownPart> parts_of(std::string_view markdown, MarkdownSyntax syntax);

/// Renders CommonMark, with GitHub's tables, task lists and strikethrough.
std::string html_of(std::string_view markdown, MarkdownSyntax syntax);

}  // namespace freshet::input
