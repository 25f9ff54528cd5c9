#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/substitution/request.hpp"
#include "engine/substitution/word_order.hpp"
#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

/// The ranked method at work on one question. Hundreds of candidates come from the store's lexicons and vectors. A
/// formula shortlists them, one network screens those, and another judges the best by word order too.
class Ranking {
 public:
  struct Entry {
    std::string_view lemma;
    std::string form;  ///< As it would stand in the sentence.
    Traits traits;
    float probability = 0;
  };

  /// The request outlives this. The shortlist has room for `count` answers.
  Ranking(const Request& request, std::size_t count);
  Ranking(const Ranking&) = delete;

  /// The shortlist, without the traits of word order.
  std::vector<Entry> shortlist() const;
  /// Adds those, which is most of the work.
  void add_word_order(std::span<Entry> entries) const;
  /// The shortlist, likeliest first.
  std::vector<Entry> ranked() const;
  /// The log odds of any lemma.
  float score(std::string_view lemma) const;

 private:
  /// A candidate as the corpus has it.
  struct Contender {
    Candidate candidate;
    std::optional<WordId> word;
    std::uint64_t count = 0;
    UnitVector vector;
    UnitVector dense;
    float rough_score = 0;
    std::string form;
  };

  UnitVector vector_in(const VectorSpace& space, std::optional<WordId> word) const;
  void find_candidates(std::size_t count);
  void read_sentence(std::optional<WordId> target);
  void read_uses(WordId target);

  void read_phrase();
  void add_from_lexicons();
  void add_entries(const AttachedLexicon& lexicon);
  /// A lexicon may hold words that the corpus lacks, but their stems cannot be shown.
  std::optional<std::string> entry_lemma(std::string_view counted) const;
  std::vector<std::string> nearest_lemmas(std::span<const float> query, std::size_t count) const;
  void add_phrases(std::span<const float> query);
  void add(std::optional<std::string> lemma, Route route, float support);

  Contender look_up(const Candidate& candidate) const;
  /// Adds what only the shortlist needs. Says whether it may be offered.
  bool complete(Contender& contender) const;
  void draw_shortlist(std::size_t count);
  Traits describe(const Contender& contender) const;
  const Ranker& ranker() const { return has_senses_ ? kRankerWithSenses : kRankerWithoutSenses; }

  const Request& request_;
  const State& state_;
  VectorSpace vectors_;  ///< Retrofitted, unless the target is a name.
  VectorSpace dense_;
  std::optional<WordOrder> order_;
  Question question_;
  bool has_senses_;
  bool any_listed_ = false;

  // What a candidate's vectors are compared with. Each has unit length or is zero.
  std::vector<float> own_;
  std::vector<float> own_dense_;
  std::vector<float> topic_;            ///< Of the passage.
  std::vector<float> consensus_;        ///< Of the best of the shortlist.
  std::vector<float> dense_consensus_;  ///< The same.

  std::vector<std::vector<float>> clue_vectors_;  ///< In `dense`.

  std::deque<std::string> texts_;                       ///< Of the candidates that no table holds.
  std::map<std::string, Listed, std::less<>> phrases_;  ///< The listed ones among them, by lemma.
  std::vector<WordId> pieces_;  ///< Of those, and of the target, which are no answers by themselves.
  Candidates candidates_;
  std::vector<Contender> shortlist_;  ///< Best first.
};

}  // namespace freshet::substitution
