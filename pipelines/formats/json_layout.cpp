#include "pipelines/formats/json_layout.hpp"

#include "operators/text/scanning.hpp"

namespace freshet::input {
namespace {

/// The quote that closes the string which opens at `start`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t at = start;
  while ((at = text.find('"', at + 1)) != kNowhere) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) break;
  }
  return at;
}

}  // namespace

std::optional<JsonLayout> layout_of(std::string_view head) {
  head.remove_prefix(kSpaces.skip(head));
  if (head.starts_with('[')) {
    const std::size_t next = kSpaces.skip(head, 1);
    if (next == head.size()) return std::nullopt;
    return head[next] == '{' || head[next] == ']' ? JsonLayout::kArray : JsonLayout::kLines;
  }
  const std::size_t line_end = head.find('\n');
  const std::string_view line = head.substr(0, line_end);
  if (!head.starts_with('{')) return line_end == kNowhere ? std::nullopt : std::optional(JsonLayout::kLines);
  if (const std::size_t end = json_value_end(line); end != kNowhere) {
    const std::string_view after = trim(line.substr(end));
    if (after.starts_with('{') || after.starts_with(',')) return JsonLayout::kValues;
    return line_end == kNowhere ? std::nullopt : std::optional(JsonLayout::kLines);
  }
  // The first line is either a bad record, or the first of several that make one.
  const std::size_t next = line_end == kNowhere ? head.size() : kSpaces.skip(head, line_end);
  if (next == head.size()) return std::nullopt;
  return head[next] == '"' ? JsonLayout::kValues : JsonLayout::kLines;
}

std::size_t json_value_start(std::string_view text) {
  static constexpr ByteSet kBetweenValues(" \t\r\n,[]");
  return kBetweenValues.skip(text);
}

std::size_t json_value_end(std::string_view text) {
  static constexpr ByteSet kInObject("\"{}");
  static constexpr ByteSet kAfterScalar(",]\n{");
  std::size_t at = json_value_start(text);
  if (at == text.size()) return kNowhere;
  if (text[at] != '{' && text[at] != '"') return (at = kAfterScalar.find(text, at)) < text.size() ? at : kNowhere;
  for (std::size_t depth = 0; (at = kInObject.find(text, at)) < text.size(); ++at) {
    if (text[at] != '"') {
      depth = text[at] == '{' ? depth + 1 : depth - 1;
    } else if ((at = closing_quote(text, at)) == kNowhere) {
      break;
    }
    if (depth == 0) return at + 1;
  }
  return kNowhere;
}

}  // namespace freshet::input
