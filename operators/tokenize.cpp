#include "operators/tokenize.hpp"

#include <array>

#include "operators/text/tokenizer.hpp"

namespace freshet {
namespace {

FormNumber number_gap(std::string_view gap, bool breaks, StringIndex& forms) {
  std::array<char, StringIndex::Probe::kPadding> padded{breaks ? kBreakMark : kGapMark};
  if (gap.size() >= padded.size() - 1) return forms.intern(gap_form(gap, breaks));
  for (std::size_t i = 0; i < gap.size(); ++i) padded[i + 1] = gap[i];
  const std::string_view form(padded.data(), gap.size() + 1);
  return forms.intern(form, StringIndex::Probe::of_padded(form));
}

// Probes are made a group ahead of their lookups, so that the table's cache misses overlap.
void number_forms(std::string_view text, std::span<const Token> tokens, StringIndex& forms,
                  std::vector<FormNumber>& numbers) {
  constexpr std::size_t kGroup = 32;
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
      if (has_gap) *out++ = number_gap({&text[end], token.start - end}, token.after_break, forms);
      *out++ = forms.intern(token.in(text), probes[i]);
      end = token.start + token.length;
    }
    numbers.insert(numbers.end(), found.data(), out);
  }
  if (end < text.size()) numbers.push_back(number_gap(text.substr(end), /*breaks=*/true, forms));
}

}  // namespace

std::size_t tokenize(std::string_view text, StringIndex& forms, std::vector<FormNumber>& numbers) {
  thread_local Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(text);
  number_forms(text, tokens, forms, numbers);
  return tokens.size();
}

}  // namespace freshet
