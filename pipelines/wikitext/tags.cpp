#include "pipelines/wikitext/tags.hpp"

#include <algorithm>
#include <span>

#include "operators/text/scanning.hpp"

namespace freshet::input {
namespace {

using Role = Tag::Role;

constexpr std::string_view kHiddenTags[] = {"ref",       "math",     "references",   "categorytree",   "ce",
                                            "chem",      "graph",    "hiero",        "imagemap",       "includeonly",
                                            "indicator", "inputbox", "mapframe",     "maplink",        "score",
                                            "script",    "style",    "templatedata", "templatestyles", "timeline"};
constexpr std::string_view kInlineTags[] = {
    "span",   "small",  "sub",  "sup",       "a",           "abbr", "b",    "bdi",  "bdo", "big",
    "cite",   "code",   "data", "del",       "dfn",         "em",   "font", "i",    "ins", "kbd",
    "link",   "mark",   "meta", "noinclude", "onlyinclude", "q",    "rb",   "ruby", "s",   "samp",
    "strike", "strong", "time", "translate", "tt",          "tvar", "u",    "var",  "wbr"};
constexpr std::string_view kBlockTags[] = {
    "br", "div",     "blockquote", "caption", "center", "dd", "dl",    "dt", "figcaption", "figure", "h1",
    "h2", "h3",      "h4",         "h5",      "h6",     "hr", "li",    "ol", "p",          "poem",   "rp",
    "rt", "section", "table",      "tbody",   "td",     "th", "thead", "tr", "ul"};
constexpr std::string_view kLiteralTags[] = {"nowiki", "pre", "source", "syntaxhighlight"};
constexpr std::string_view kGalleryTags[] = {"gallery"};

struct Group {
  Role role;
  std::span<const std::string_view> names;
};

constexpr Group kGroups[] = {{Role::kHidden, kHiddenTags},
                             {Role::kInline, kInlineTags},
                             {Role::kBlock, kBlockTags},
                             {Role::kLiteral, kLiteralTags},
                             {Role::kGallery, kGalleryTags}};

void identify(Tag& tag, std::string_view written) {
  const auto matches = [&](std::string_view name) {
    return name.size() == written.size() && starts_with_any_case(written, name);
  };
  for (const Group& group : kGroups) {
    if (const auto name = std::ranges::find_if(group.names, matches); name != group.names.end()) {
      tag.role = group.role;
      tag.name = *name;
      return;
    }
  }
}

}  // namespace

std::optional<Tag> read_tag(std::string_view text) {
  static constexpr ByteSet kAngles("<>");
  static constexpr ByteSet kAfterName(" \t\r\n/>");
  Tag tag{.closes = text.starts_with("</")};
  const std::size_t name_start = tag.closes ? 2 : 1;
  const std::size_t name_end = kLettersAndDigits.skip(text, name_start);
  if (name_end == name_start || name_end == text.size() || !kAfterName.has(text[name_end])) return std::nullopt;
  const std::size_t end = kAngles.find(text, name_end);
  if (end == text.size() || text[end] != '>') return std::nullopt;
  identify(tag, text.substr(name_start, name_end - name_start));
  tag.attributes = text.substr(name_end, end - name_end);
  tag.size = end + 1;
  tag.has_content = !tag.closes && !trim(tag.attributes).ends_with('/');
  return tag;
}

std::optional<Content> content_of(const Tag& tag, std::string_view after) {
  if (!tag.has_content) return std::nullopt;
  for (std::size_t at = 0; (at = after.find('<', at)) != std::string_view::npos; ++at) {
    const std::string_view rest = after.substr(at);
    if (!starts_with_any_case(rest.substr(rest.starts_with("</") ? 2 : 1), tag.name)) continue;
    const std::optional<Tag> next = read_tag(rest);
    if (!next || next->name != tag.name) continue;
    if (next->closes) return Content{after.substr(0, at), at + next->size};
    if (next->has_content) break;
  }
  return std::nullopt;
}

}  // namespace freshet::input
