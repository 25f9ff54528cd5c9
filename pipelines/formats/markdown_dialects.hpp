#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipelines/formats/markdown.hpp"

namespace freshet::input {

/// A page without the markup of Markdown's dialects, and what that markup said.
struct PlainMarkdown {
  std::string text;
  std::vector<std::string> wiki_links;  ///< The names or paths in [[links]] and in Hugo's refs, without fragments.
  std::vector<std::string> tags;        ///< Written as #tag.
};

/// Rewrites what GitHub, Obsidian, MkDocs, Hugo and Docusaurus add to CommonMark. It leaves code alone, and whatever
/// only resembles such markup. Each line ends in a line feed.
PlainMarkdown without_dialects(std::string_view markdown, MarkdownSyntax syntax);

}  // namespace freshet::input
