#include "operators/text/spelling.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

constexpr std::size_t kShortText = 4;

std::u32string folded_letters(std::string_view text) {
  const std::string folded = fold_case(text);
  std::u32string letters;
  for (std::size_t at = 0; at < folded.size();) letters += next_code_point(folded, at);
  return letters;
}

std::uint64_t bits_of(std::u32string_view letters) {
  std::uint64_t bits = 0;
  for (const char32_t letter : letters) bits |= std::uint64_t{1} << letter % 64;
  return bits;
}

// The optimal string alignment distance, or anything above `most` if it is.
std::size_t edits_between(std::u32string_view a, std::u32string_view b, std::size_t most) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return a.size() + b.size();
  if (most == 0) return 1;
  const auto after = [&](std::size_t in_a, std::size_t in_b) {
    return 1 + edits_between(a.substr(in_a), b.substr(in_b), most - 1);
  };
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return std::min({after(1, 0), after(0, 1), after(1, 1), swapped ? after(2, 2) : most + 1});
}

}  // namespace

void SpellingIndex::add(std::uint32_t id, std::string_view text) {
  const std::u32string letters = folded_letters(text);
  outlines_.push_back({id, static_cast<std::uint32_t>(letters.size()), bits_of(letters)});
}

std::vector<SpellingIndex::Near> SpellingIndex::near(
    std::string_view text, const std::function<std::string_view(std::uint32_t)>& text_of) const {
  const std::u32string letters = folded_letters(text);
  const std::uint64_t bits = bits_of(letters);
  const std::size_t most = letters.size() > kShortText ? 2 : 1;
  const auto too_many = [&](std::uint64_t missing) { return static_cast<std::size_t>(std::popcount(missing)) > most; };
  std::vector<Near> found;
  for (const Outline& outline : outlines_) {
    if (outline.length > letters.size() + most || outline.length + most < letters.size()) continue;
    if (too_many(bits & ~outline.letters) || too_many(outline.letters & ~bits)) continue;
    const std::size_t distance = edits_between(letters, folded_letters(text_of(outline.id)), most);
    if (distance <= most) found.push_back({outline.id, distance});
  }
  return found;
}

}  // namespace freshet
