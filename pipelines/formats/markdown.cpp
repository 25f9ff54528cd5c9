#include "pipelines/formats/markdown.hpp"

#include <fmt/core.h>
#include <md4c-html.h>

#include <algorithm>
#include <new>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/web_page.hpp"

namespace freshet::input {
namespace {

constexpr std::size_t kMaxCellsPerByte = 4;

unsigned flags_of(MarkdownSyntax syntax) {
  constexpr unsigned kGitHub = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS;
  return syntax == MarkdownSyntax::kMdx ? kGitHub | MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_NOHTMLBLOCKS : kGitHub;
}

/// Prose that mentions <script> or <select> opens an element that would hide the rest of the page.
void escape_if_unclosed(std::string& html, std::string_view name) {
  const std::string opening = fmt::format("<{}", name);
  if (html.find(opening) == kNowhere) return;
  const std::size_t closing = html.rfind(fmt::format("</{}", name));
  std::string escaped = html.substr(0, closing == kNowhere ? 0 : closing);
  for (std::string_view rest = std::string_view(html).substr(escaped.size()); !rest.empty();) {
    escaped += take_until(rest, opening);
    if (rest.empty()) break;
    const std::string_view attributes = rest.substr(0, rest.find_first_of("<>"));
    const bool opens = (attributes.empty() || kSpaces.has(attributes.front())) && !attributes.ends_with('/');
    escaped.append(opens ? "&lt;" : "<") += name;
  }
  html = std::move(escaped);
}

}  // namespace

// md4c passes pieces of the source itself, so their addresses tell where they are.
std::vector<MarkdownPart> parts_of(std::string_view markdown, MarkdownSyntax syntax) {
  struct Survey {
    std::uintptr_t start;
    std::vector<MarkdownPart> parts;
  } survey{reinterpret_cast<std::uintptr_t>(markdown.data()), std::vector<MarkdownPart>(markdown.size())};
  MD_PARSER parser{.flags = flags_of(syntax)};
  // It fills up short rows, so before 0.5 a wide header could make a page grow with the square of its size.
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* to) {
    if (type != MD_BLOCK_TABLE) return 0;
    const auto& table = *static_cast<const MD_BLOCK_TABLE_DETAIL*>(detail);
    const std::size_t cells = std::size_t{table.col_count} * table.body_row_count;
    return cells > kMaxCellsPerByte * static_cast<Survey*>(to)->parts.size() ? -1 : 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE, void*, void*) { return 0; };
  parser.enter_span = parser.leave_span = [](MD_SPANTYPE, void*, void*) { return 0; };
  parser.text = [](MD_TEXTTYPE type, const char* piece, MD_SIZE size, void* to) {
    auto& [start, parts] = *static_cast<Survey*>(to);
    const std::size_t at = reinterpret_cast<std::uintptr_t>(piece) - start;
    if (at < parts.size() && type == MD_TEXT_NORMAL) std::fill_n(&parts[at], size, MarkdownPart::kProse);
    if (at < parts.size() && type == MD_TEXT_CODE) std::fill_n(&parts[at], size, MarkdownPart::kCode);
    return 0;
  };
  if (md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &survey) != 0) {
    throw InputError("a table has far more columns than its rows have cells");
  }
  return std::move(survey.parts);
}

std::string html_of(std::string_view markdown, MarkdownSyntax syntax) {
  const auto append = [](const char* piece, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(piece, size);
  };
  std::string html;
  if (md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &html, flags_of(syntax),
              MD_HTML_FLAG_VERBATIM_ENTITIES) != 0) {
    throw std::bad_alloc();
  }
  for (const std::string_view name : kUnseenElements) escape_if_unclosed(html, name);
  for (const std::string_view name : {"dialog", "nav", "textarea", "title"}) escape_if_unclosed(html, name);
  return html;
}

}  // namespace freshet::input
