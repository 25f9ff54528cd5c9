#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace freshet {

/// How many near spellings an error offers.
inline constexpr std::size_t kSuggestions = 3;

/// Finds the texts that are spelt nearly like a given one, whatever their letter case.
class SpellingIndex {
 public:
  struct Near {
    std::uint32_t id;
    /// Letters added, dropped, changed or swapped.
    std::size_t distance;
  };

  void add(std::uint32_t id, std::string_view text);

  /// Those within two edits, or one of a short text, in the order in which they were added.
  std::vector<Near> near(std::string_view text, const std::function<std::string_view(std::uint32_t)>& text_of) const;

 private:
  // What rules out nearly all texts without reading them.
  struct Outline {
    std::uint32_t id;
    std::uint32_t length;
    std::uint64_t letters;  // A bit for each, modulo 64.
  };

  std::vector<Outline> outlines_;
};

}  // namespace freshet
