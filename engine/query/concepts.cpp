#include <algorithm>

#include "engine/query/articles.hpp"
#include "engine/query/concept_index.hpp"
#include "engine/query/words.hpp"
#include "freshet/snapshot.hpp"

namespace freshet {
namespace {

/// As many as explain a concept at a glance.
constexpr std::size_t kWordsPerConcept = 5;

/// The score of a concept is its component in the text's unit vector.
std::vector<Match> strongest(const ConceptVector& vector, std::size_t count) {
  const auto unit = static_cast<float>(inverse_centred_length(vector, 0));
  Top top(count);
  for (const Concept entry : vector) {
    if (entry.weight > 0) top.offer({raw(entry.article), unit * entry.weight});
  }
  return std::move(top).take();
}

/// For each concept, the words that add most to it.
std::vector<Top> contributions(const ConceptIndex& index, std::span<const Term> terms,
                               std::span<const Match> concepts) {
  std::vector<Top> words(concepts.size(), Top(kWordsPerConcept));
  for (const Term term : terms) {
    const ConceptVector vector = index.of_text({&term, 1});
    for (std::size_t i = 0; i < concepts.size(); ++i) {
      const ArticleId article{concepts[i].id};
      const auto entry = std::ranges::lower_bound(vector, article, {}, &Concept::article);
      if (entry != vector.end() && entry->article == article && entry->weight > 0) {
        words[i].offer({raw(term.word), entry->weight});
      }
    }
  }
  return words;
}

}  // namespace

std::vector<ScoredArticle> Snapshot::concepts(std::string_view text, std::size_t count, WordSpace space) const {
  if (space != WordSpace::kEsa && space != WordSpace::kEsaGraph) {
    throw UsageError("concepts are those of the space esa or esa-graph");
  }
  // A word that is too rare to have a vector still has concepts.
  std::vector<Term> terms = terms_of(*state_, text);
  if (terms.empty()) terms = require_terms(*state_, text);
  const ConceptIndex index(*state_, space == WordSpace::kEsaGraph);
  const std::vector<Match> matches = strongest(index.of_text(terms), count);
  std::vector<Top> words = contributions(index, terms, matches);

  std::vector<ScoredArticle> results;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    ScoredArticle& result = results.emplace_back(describe_article(*state_, matches[i]));
    for (const Match word : std::move(words[i]).take()) result.words.push_back(display_word(*state_, WordId{word.id}));
  }
  return results;
}

}  // namespace freshet
