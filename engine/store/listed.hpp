// The phrases and names that come up as neighbours. They are a view, which each full rebuild makes anew.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/phrases.hpp"

namespace freshet {

/// The values are stored.
enum class ListedKind : std::uint8_t {
  kPhrase,
  kName,       ///< A word as the corpus uses it with a capital: "Turkey".
  kCommonWord  ///< The same word without: "turkey". Neither is listed without the other.
};

struct Listed {
  /// The layout is stored.
  struct Facts {
    /// The WordEntry::turnover of its word `gauge` then, which tells how much of it may have changed since.
    std::uint64_t turnover = 0;
    std::uint32_t count = 0;
    float own_weight = 1;
    TitleId title = kNo<TitleId>;
    ListedKind kind = ListedKind::kPhrase;
    std::uint8_t tokens = 0;
    std::uint8_t gauge = 0;
    /// Otherwise it is most of its word's occurrences, and has that word's vector.
    bool has_vector = true;
  };

  static Listed decode(std::uint32_t id, Bytes stored);
  Blob encode() const;

  /// At least as many as have come, gone or got new neighbours since it was listed.
  std::uint64_t changed_occurrences(const Catalogue& catalogue) const;

  std::uint32_t id = 0;
  Facts facts;
  Phrase phrase;
  std::string text;  ///< As the corpus spells it most often.
};

/// In ViewTable::kListedIds.
inline Key listed_key(const Phrase& phrase, std::uint32_t id) {
  return pair_key(static_cast<std::uint32_t>(hash_of(phrase) >> 32), id);
}

Listed listed_at(const Views& views, std::uint32_t id);
/// What is listed with these words: nothing, a phrase, or a name and its common word.
std::vector<Listed> find_listed(const Views& views, const Phrase& phrase);
/// In order of id.
void for_each_listed(const Views& views, const std::function<void(Listed)>& visit);

}  // namespace freshet
