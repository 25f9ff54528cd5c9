#pragma once

#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "engine/query/meanings.hpp"

namespace freshet {

/// Words and phrases to keep out of an answer, in any form. A word takes the phrases that have it along.
class Blocklist {
 public:
  Blocklist(const State& state, std::span<const std::string> blocked);

  bool bars(WordId word) const { return words_.contains(word); }
  bool bars(const Phrase& phrase) const;

 private:
  std::set<WordId> words_;
  std::set<std::uint64_t> phrases_;
};

/// The words nearest to a unit vector, and the listed phrases and names unless the query leaves them out. What was
/// `asked` is not among them, and few of its variants are.
std::vector<ScoredWord> neighbors_of(const State& state, const Meanings& meanings, std::span<const float> direction,
                                     std::span<const std::string_view> asked, const WordQuery& query);

/// Whether it has kept the store's min_count through the edits since it was listed.
bool still_occurs(const State& state, const Listed& listed);

/// The words that mostly occur in it, as "angeles" does in "Los Angeles".
std::vector<WordId> pieces_of(const State& state, const Listed& listed);
/// What answers call it: always something that Meanings::find() takes back to it.
std::string display_listed(const State& state, const Listed& listed);

}  // namespace freshet
