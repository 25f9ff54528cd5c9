#include <fmt/core.h>

#include <algorithm>

#include "engine/io/delimited_text.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/lexicons/formats.hpp"
#include "pipelines/lexicons/list_header.hpp"

namespace freshet::lexicons {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kDelimiters = "\t,;|";
/// Each head of a line gets all of its neighbours, so this bounds the work of a line by its length.
constexpr std::size_t kMaxHeads = 100;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_comment(std::string_view line) {
  return (line.starts_with('#') && (line.size() == 1 || !is_digit(line[1]))) || line.starts_with("sep=");
}

/// What is pasted from a web page or a word processor may have no-break spaces.
std::string with_plain_spaces(std::string_view line) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  std::string plain;
  while (!line.empty()) {
    const bool no_break = line.starts_with(kNoBreakSpace);
    plain += no_break ? ' ' : line.front();
    line.remove_prefix(no_break ? kNoBreakSpace.size() : 1);
  }
  return plain;
}

/// The comma of "1,800" is none.
bool has_delimiter(std::string_view line) {
  for (std::size_t at = 1; at + 1 < line.size(); ++at) {
    if (kDelimiters.find(line[at]) != std::string_view::npos && !(is_digit(line[at - 1]) && is_digit(line[at + 1]))) {
      return true;
    }
  }
  return false;
}

/// Whether a third of the lines of several words have delimiters. The others may be titles or lone phrases.
bool is_delimited(std::string_view sample) {
  int votes = 0;
  while (!sample.empty()) {
    const std::size_t end = std::min(sample.find_first_of("\r\n"), sample.size());
    const std::string_view line = trim(sample.substr(0, end));
    sample.remove_prefix(std::min(end + 1, sample.size()));
    if (is_comment(line) || line.find("=>") != std::string_view::npos) continue;
    votes += has_delimiter(line) ? 2 : line.find(' ') != std::string_view::npos ? -1 : 0;
  }
  return votes > 0;
}

Words split_fields(std::string_view text) {
  Words fields;
  while (!text.empty()) {
    const std::string_view field = text.substr(0, text.find_first_of(kDelimiters));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    const std::size_t first = field.find_first_not_of(" \"");
    if (first != std::string_view::npos) {
      fields.emplace_back(field.substr(first, field.find_last_not_of(" \"") + 1 - first));
    }
  }
  return fields;
}

/// The words in the columns that a header names. A cell may hold several.
Words words_under(const ListHeader& header, std::string_view line) {
  Words words;
  for (const std::string& cell : header.word_cells(line)) {
    std::ranges::move(split_fields(cell), std::back_inserter(words));
  }
  return words;
}

/// Where "=>", or a colon after the first entry, parts a line's heads from their neighbours.
std::size_t find_parting(std::string_view line, bool delimited) {
  if (const std::size_t arrow = line.find("=>"); arrow != std::string_view::npos) return arrow;
  const std::size_t colon = line.find(": ");
  return colon > 0 && colon < line.find_first_of(delimited ? kDelimiters : " \t") ? colon : std::string_view::npos;
}

void visit_heads(const LineReader& lines, const Words& heads, Words neighbors, const WordListVisitor& visit) {
  if (heads.size() > kMaxHeads) {
    lines.fail(fmt::format("the line is past the limit of {} words before '=>'", kMaxHeads));
  }
  neighbors.emplace(neighbors.begin());
  for (const std::string& head : heads) {
    neighbors.front() = head;
    visit(neighbors);
  }
}

}  // namespace

void read_list(LineReader& lines, std::string_view sample, const WordListVisitor& visit) {
  const bool delimited = is_delimited(sample);
  std::optional<ListHeader> header;
  bool past_heading = false;
  while (const auto next = lines.next()) {
    const std::string plain = with_plain_spaces(*next);
    const std::string_view line = trim(plain);
    if (is_comment(line)) continue;
    const std::size_t parting = find_parting(line, delimited);
    const bool parted = parting != std::string_view::npos;
    const auto split = delimited || (parted && line[parting] == '=') ? split_fields : tables::split_words;
    if (parted && !(header && delimited)) {
      visit_heads(lines, split(line.substr(0, parting)), split(line.substr(parting + 2)), visit);
      continue;
    }
    const Words words = header && delimited ? words_under(*header, plain) : split(line);
    if (!past_heading && words.size() > 1) {
      past_heading = true;
      header = ListHeader::of(plain, delimited ? line[line.find_first_of(kDelimiters)] : ' ');
      if (header) continue;
    }
    if (!words.empty()) visit(words);
  }
}

}  // namespace freshet::lexicons
