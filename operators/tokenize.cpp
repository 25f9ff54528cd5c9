#include "operators/tokenize.hpp"

#include <array>

#include "operators/text/tokenizer.hpp"

namespace freshet {
namespace {

// This many tokens' probes are made ahead of their look-ups, so that the table's cache misses overlap.
constexpr std::size_t kGroup = 64;

// Of a gap that has at most seven bytes, and eight from its start that can be read.
FormNumber number_short_gap(std::string_view gap, bool breaks, StringIndex& forms) {
  const auto mark = static_cast<std::uint64_t>(breaks ? kBreakMark : kGapMark);
  const std::array<std::uint64_t, 2> padded{object_of<std::uint64_t>(bytes_of(gap)) << 8 | mark};
  const std::string_view form = text_of(object_bytes(padded)).substr(0, gap.size() + 1);
  return forms.intern(form, StringIndex::Probe::of_padded(form));
}

// Numbers the forms of a few tokens, and of the gaps before them. `end` is that of the token before.
void number_group(std::string_view text, std::size_t end, std::span<const Token> tokens, StringIndex& forms,
                  std::vector<FormNumber>& numbers) {
  struct Gap {
    std::uint32_t start;
    std::uint32_t token;
  };
  std::array<StringIndex::Probe, kGroup> probes;
  std::array<std::uint8_t, kGroup> places;
  std::array<Gap, kGroup> gaps;
  std::uint32_t gap_count = 0;
  const bool padded = tokens.back().start + StringIndex::Probe::kPadding <= text.size();
  // No branch could predict which tokens follow a gap, so each is listed as if it did.
  for (std::uint32_t i = 0; i < tokens.size(); ++i) {
    const Token token = tokens[i];
    probes[i] = padded ? StringIndex::Probe::of_padded(token.in(text)) : StringIndex::Probe::of(token.in(text));
    forms.prefetch(probes[i]);
    gaps[gap_count] = {static_cast<std::uint32_t>(end), i};
    const bool is_one_space = ((token.start - end - 1) | (text[end] ^ ' ')) == 0;
    gap_count += static_cast<std::uint32_t>(end == 0 ? token.start > 0 : !is_one_space);
    places[i] = static_cast<std::uint8_t>(i + gap_count);
    end = token.start + token.length;
  }
  std::array<FormNumber, 2 * kGroup> found;
  for (const auto [start, next] : std::span(gaps).first(gap_count)) {
    const Token token = tokens[next];
    const std::string_view gap(&text[start], token.start - start);
    found[places[next] - 1] = padded && gap.size() < sizeof(std::uint64_t)
                                  ? number_short_gap(gap, token.after_break, forms)
                                  : forms.intern(gap_form(gap, token.after_break));
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) found[places[i]] = forms.intern(tokens[i].in(text), probes[i]);
  numbers.insert(numbers.end(), found.data(), found.data() + tokens.size() + gap_count);
}

}  // namespace

std::size_t tokenize(std::string_view text, StringIndex& forms, std::vector<FormNumber>& numbers) {
  thread_local Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(text);
  std::size_t end = 0;
  for (std::size_t first = 0; first < tokens.size(); first += kGroup) {
    const auto group = tokens.subspan(first, std::min(kGroup, tokens.size() - first));
    number_group(text, end, group, forms, numbers);
    end = group.back().start + group.back().length;
  }
  if (end < text.size()) numbers.push_back(forms.intern(gap_form(text.substr(end), /*breaks=*/true)));
  return tokens.size();
}

}  // namespace freshet
