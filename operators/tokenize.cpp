#include "operators/tokenize.hpp"

#include <array>

#include "operators/text/tokenizer.hpp"

namespace freshet {
namespace {

// Of a gap that has at most seven bytes, and eight from its start that can be read.
FormNumber number_short_gap(std::string_view gap, bool breaks, StringIndex& forms) {
  const auto mark = static_cast<std::uint64_t>(breaks ? kBreakMark : kGapMark);
  const std::array<std::uint64_t, 2> padded{object_of<std::uint64_t>(bytes_of(gap)) << 8 | mark};
  const std::string_view form = text_of(object_bytes(padded)).substr(0, gap.size() + 1);
  return forms.intern(form, StringIndex::Probe::of_padded(form));
}

// Probes are made a group ahead of their lookups, so that the table's cache misses overlap.
void number_forms(std::string_view text, std::span<const Token> tokens, StringIndex& forms,
                  std::vector<FormNumber>& numbers) {
  constexpr std::size_t kGroup = 64;
  std::array<StringIndex::Probe, kGroup> probes;
  std::array<FormNumber, 2 * kGroup> found;
  std::size_t end = 0;
  for (std::size_t first = 0; first < tokens.size(); first += kGroup) {
    const auto group = tokens.subspan(first, std::min(kGroup, tokens.size() - first));
    const bool padded = group.back().start + StringIndex::Probe::kPadding <= text.size();
    for (std::size_t i = 0; i < group.size(); ++i) {
      const std::string_view form = group[i].in(text);
      probes[i] = padded ? StringIndex::Probe::of_padded(form) : StringIndex::Probe::of(form);
      forms.prefetch(probes[i]);
    }
    FormNumber* out = found.data();
    for (std::size_t i = 0; i < group.size(); ++i) {
      const Token token = group[i];
      const bool has_gap = end == 0 ? token.start > 0 : token.start != end + 1 || text[end] != ' ';
      if (has_gap) {
        const std::string_view gap(&text[end], token.start - end);
        *out++ = padded && gap.size() < sizeof(std::uint64_t) ? number_short_gap(gap, token.after_break, forms)
                                                              : forms.intern(gap_form(gap, token.after_break));
      }
      *out++ = forms.intern(token.in(text), probes[i]);
      end = token.start + token.length;
    }
    numbers.insert(numbers.end(), found.data(), out);
  }
  if (end < text.size()) numbers.push_back(forms.intern(gap_form(text.substr(end), /*breaks=*/true)));
}

}  // namespace

std::size_t tokenize(std::string_view text, StringIndex& forms, std::vector<FormNumber>& numbers) {
  thread_local Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(text);
  number_forms(text, tokens, forms, numbers);
  return tokens.size();
}

}  // namespace freshet
