#include "engine/similarity/neighbors.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/phrases/entries.hpp"
#include "engine/reader/corrector.hpp"
#include "engine/reader/sentences.hpp"
#include "engine/similarity/text_encoder.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

struct Neighbor {
  ScoredWord shown;
  Phrase phrase;  // Of one token for a word or a name.
  std::optional<PhraseEntry> entry;
};

bool has_word(const Phrase& phrase, WordId word) { return std::ranges::count(phrase, word, &PhraseToken::word) > 0; }

bool has_all_of(const Phrase& whole, const Phrase& part) {
  return std::ranges::all_of(part, [&](PhraseToken token) { return has_word(whole, token.word); });
}

// The words and phrases of a question. Its answer leaves them out, as it does blocked ones, and has few of their
// variants.
class AskedWords {
 public:
  AskedWords(const Reader& reader, std::span<const std::string_view> asked) : blocked_(reader.blocked()) {
    for (const std::string_view text : asked) {
      if (Phrase phrase = reader.vocabulary.phrase(text); !phrase.empty()) phrases_.push_back(std::move(phrase));
      for (const Term term : reader.vocabulary.terms(text)) words_.insert(term.word);
    }
  }

  bool bars(WordId word) const { return words_.contains(word) || blocked_.bars(word); }

  bool bars(const Phrase& phrase) const {
    return (phrase.size() == 1 && bars(phrase[0].word)) || blocked_.bars(phrase) ||
           std::ranges::any_of(phrases_, [&](const Phrase& asked) { return has_all_of(asked, phrase); });
  }

  /// "New York City" extends "New York".
  bool is_extended_by(const Phrase& phrase) const {
    return std::ranges::any_of(phrases_, [&](const Phrase& asked) { return has_all_of(phrase, asked); });
  }
  /// "New Jersey" shares a word with "New York".
  bool shares_word_with(const Phrase& phrase) const {
    return std::ranges::any_of(phrase, [&](PhraseToken token) { return words_.contains(token.word); });
  }

  std::optional<WordId> rarest(const Vocabulary& vocabulary) const {
    if (words_.empty()) return std::nullopt;
    return std::ranges::min(words_, {},
                            [&](WordId word) { return std::pair(vocabulary.count(word), vocabulary.lemma(word)); });
  }

 private:
  std::vector<Phrase> phrases_;
  std::set<WordId> words_;
  const Blocklist& blocked_;
};

class NeighborSearch {
 public:
  NeighborSearch(const Reader& reader, const WordModel& model, std::span<const float> direction,
                 std::span<const std::string_view> asked, const WordQuery& query)
      : reader_(reader),
        model_(model),
        direction_(direction),
        query_(query),
        terms_(asked.size() == 1 ? reader.vocabulary.terms(asked[0]) : std::vector<Term>()),
        asked_(reader, asked),
        rarest_asked_(asked_.rarest(reader.vocabulary)),
        tags_(reader, query),
        words_within_tags_(words_within(reader, tags_)),
        with_phrases_(query.phrases && !query.pos && is_stored(query.space) && reader.phrases.size() > 0) {}

  std::vector<ScoredWord> run() const {
    // Some words give way to a name or a phrase, so a few more are fetched, and more again if those were too few.
    for (std::size_t wanted = query_.count + (with_phrases_ ? query_.count / 4 + 2 : 0);; wanted *= 2) {
      const std::vector<Match> words = nearest_words(wanted);
      const bool are_all = words.size() < wanted;
      std::vector<Neighbor> pool;
      for (const Match word : words) add_word(word, pool);
      if (with_phrases_) add_phrases(are_all ? -1 : words.back().score, wanted, pool);
      std::ranges::sort(pool, [](const Neighbor& a, const Neighbor& b) {
        return std::tie(b.shown.score, a.shown.word) < std::tie(a.shown.score, b.shown.word);
      });
      std::vector<ScoredWord> results = pick(pool);
      if (results.size() == query_.count || are_all) return results;
    }
  }

 private:
  std::vector<Match> nearest_words(std::size_t count) const {
    const Vocabulary& vocabulary = reader_.vocabulary;
    const auto accepts = [&](std::uint32_t id) {
      const WordId word{id};
      return !asked_.bars(word) && !is_near_by_lexicon(word) &&
             (!query_.pos || vocabulary.lemmatizer().can_be(vocabulary.lemma(word), *query_.pos)) &&
             (words_within_tags_ || occurs_within(reader_, {{word}}, tags_));
    };
    return model_.nearest(direction_, terms_,
                          {.count = count, .exact = query_.exact, .accepts = accepts, .among = words_within_tags_});
  }

  // Retrofitting puts a rare word right beside a common one that a lexicon lists it under, however dated or slanted it
  // is, as with "wench" and "girl". So the corpus has to give such a word nearly all of its score.
  bool needs_corpus(std::uint64_t count) const {
    constexpr std::uint64_t kMostTimesRarer = 22;
    return query_.space == WordSpace::kRetrofit && rarest_asked_ &&
           count * kMostTimesRarer < reader_.vocabulary.count(*rarest_asked_);
  }
  static bool is_borne_out(float by_corpus, float score) {
    constexpr float kLeastShare = 0.9F;
    return score <= 0 || by_corpus >= kLeastShare * score;
  }

  bool is_near_by_lexicon(WordId word) const {
    if (!needs_corpus(reader_.vocabulary.count(word))) return false;
    const auto score_in = [&](WordSpace space) {
      return dot(direction_, reader_.vectors.words(space).find(raw(word)).value().unit);
    };
    return !is_borne_out(score_in(WordSpace::kDense), score_in(WordSpace::kRetrofit));
  }

  bool is_near_by_lexicon(const PhraseEntry& entry, float score) const {
    return needs_corpus(entry.facts.count) &&
           !is_borne_out(cosine_of(direction_, PhraseEncoder(reader_, WordSpace::kDense).of_entry(entry)), score);
  }

  // Debris is a word that hardly occurs in running text, such as a file's name. If the word that was asked does not
  // either, the corpus is one of titles or keywords, and nothing counts as debris.
  bool is_debris(WordId word) const {
    constexpr std::uint64_t kMostArticles = 20'000;  // A sample of a commoner word takes too long.
    constexpr float kLeastShare = 0.1F;
    constexpr float kShareInProse = 0.3F;
    const Vocabulary& vocabulary = reader_.vocabulary;
    const bool is_listed =
        std::ranges::max(vocabulary.lemmatizer().morphology().entry(vocabulary.lemma(word)).weights) > 0;
    if (is_listed || !rarest_asked_ || vocabulary.counts(word).articles > kMostArticles) return false;
    // The first two of the sample are enough for most words.
    if (share_in_running_text(reader_, word, 2) == 1 || share_in_running_text(reader_, word) >= kLeastShare)
      return false;
    if (!is_prose_) is_prose_ = share_in_running_text(reader_, *rarest_asked_) >= kShareInProse;
    return *is_prose_;
  }

  // A word that is also a name comes as whichever of the two has its vector, and perhaps as neither.
  void add_word(Match match, std::vector<Neighbor>& pool) const {
    const Phrase word{{WordId{match.id}}};
    const std::vector<PhraseEntry> pair = with_phrases_ ? reader_.phrases.find(word) : std::vector<PhraseEntry>();
    if (pair.empty()) {
      const std::string label = reader_.vocabulary.display(word[0].word);
      pool.push_back({{in_usual_case(reader_.vocabulary, word[0].word, label), match.score, label}, word});
    }
    for (const PhraseEntry& entry : pair) {
      if (!entry.facts.has_vector) pool.push_back({shown(entry, match.score), word});
    }
  }

  ScoredWord shown(const PhraseEntry& entry, float score) const {
    return {display(reader_, entry), score, label_of(reader_, entry)};
  }

  // Adds the phrases with at least that score. Their stored vectors shortlist them, and their present ones score them.
  void add_phrases(float least_score, std::size_t wanted, std::vector<Neighbor>& pool) const {
    const PhraseEncoder encoder(reader_, query_.space);
    for (const Match match : phrase_shortlist(least_score, wanted)) {
      reader_.check_stop();
      PhraseEntry entry = reader_.phrases[match.id];
      if (asked_.bars(entry.phrase) || only_qualifies(entry)) continue;
      const float score = cosine_of(direction_, encoder.of_entry(entry));
      if (score < least_score || is_near_by_its_words(entry, score) || is_near_by_lexicon(entry, score)) continue;
      if (occurs_within(reader_, entry.phrase, tags_)) pool.push_back({shown(entry, score), entry.phrase, entry});
    }
  }

  // Most phrases near a word have that word, and only a few of those will be picked. So the list goes on to the score.
  std::vector<Match> phrase_shortlist(float least_score, std::size_t wanted) const {
    constexpr float kRounding = 0.02F;
    constexpr float kDrift = 0.06F;         // Through edits since the rebuild.
    constexpr float kBeyondContext = 0.3F;  // Where the views have only the vectors of phrases' own occurrences.
    constexpr std::size_t kMostPerResult = 16;
    const Vectors& vectors = reader_.vectors;
    const bool is_current = vectors.has_phrases() && vectors.are_settled();
    float least = least_score - (is_current ? kRounding : vectors.has_phrases() ? kDrift : kBeyondContext);
    if (query_.exact && !is_current) least = -2;
    const std::size_t count = query_.exact ? reader_.phrases.size() : wanted * kMostPerResult;
    return vectors.nearest_phrases(query_.space, direction_, {.count = count, .exact = query_.exact, .least = least});
  }

  // "Tall tree" only qualifies "tree". A name or a title that extends the question means something of its own.
  bool only_qualifies(const PhraseEntry& entry) const {
    return entry.facts.title == kNo<TitleId> && !reader_.vocabulary.is_written_as_name(entry.text) &&
           asked_.is_extended_by(entry.phrase);
  }

  // Whether a phrase owes its score to its words and not to its occurrences, as "Ladies Man" does beside "woman".
  bool is_near_by_its_words(const PhraseEntry& entry, float score) const {
    constexpr float kLeastOwnShare = 0.7F;
    constexpr float kLeastNotableScore = 0.25F;
    const float own = dot(direction_, reader_.vectors.phrase_contexts().find(entry.id).value().unit);
    if (entry.phrase.size() == 1 || score < kLeastNotableScore || own >= kLeastOwnShare * score) return false;
    const float of_words = cosine_of(direction_, model_.vector(terms_in(entry.phrase)));
    return own < kLeastOwnShare * of_words && of_words >= kLeastOwnShare * score;
  }

  std::vector<ScoredWord> pick(std::vector<Neighbor>& pool) const {
    // One result in this many may extend the question, and one in this many may share a word with it.
    constexpr std::size_t kPerExtension = 10;
    constexpr std::size_t kPerVariant = 4;
    std::erase_if(pool, [&](const Neighbor& each) { return each.entry && !still_occurs(reader_, *each.entry); });
    std::set<WordId> taken = pieces_of_phrases(pool);
    std::vector<ScoredWord> results;
    std::size_t extensions = 0;
    std::size_t variants = 0;
    for (const auto& [shown, phrase, entry] : pool) {
      if (results.size() == query_.count) break;
      const bool extends = asked_.is_extended_by(phrase);
      const bool varies = asked_.shares_word_with(phrase);
      if (extends && extensions > results.size() / kPerExtension) continue;
      if (varies && variants > (results.size() + kPerVariant - 1) / kPerVariant) continue;
      if (phrase.size() == 1 && (!taken.insert(phrase[0].word).second || is_debris(phrase[0].word))) continue;
      extensions += extends ? 1 : 0;
      variants += varies ? 1 : 0;
      results.push_back(shown);
    }
    return results;
  }

  // The words that mostly occur within one of the pool's phrases, as "Angeles" does.
  std::set<WordId> pieces_of_phrases(std::span<const Neighbor> pool) const {
    std::set<WordId> pieces;
    for (const auto& [shown, phrase, entry] : pool) {
      if (phrase.size() == 1 || asked_.shares_word_with(phrase)) continue;
      for (const WordId piece : pieces_of(reader_, *entry)) pieces.insert(piece);
    }
    return pieces;
  }

  const Reader& reader_;
  const WordModel& model_;
  std::span<const float> direction_;
  const WordQuery& query_;
  std::vector<Term> terms_;
  AskedWords asked_;
  std::optional<WordId> rarest_asked_;
  TagFilter tags_;
  std::optional<std::vector<std::uint32_t>> words_within_tags_;
  bool with_phrases_;
  mutable std::optional<bool> is_prose_;
};

struct Addend {
  std::string_view word;
  float sign;
};

// What is nearest to a sum of unit vectors, but for what is in the sum.
std::vector<ScoredWord> words_near(const Snapshot& snapshot, std::initializer_list<Addend> addends,
                                   const WordQuery& query) {
  const Reader reader(snapshot, query.blocked);
  const TextEncoder encoder(reader, query);
  std::vector<std::string_view> asked;
  std::vector<float> direction;
  for (const auto& [written, sign] : addends) {
    const std::optional<std::vector<float>> vector = encoder.find(written);
    if (!vector) throw_without_vector(reader, written);
    asked.push_back(written);
    direction.resize(vector->size());
    add_scaled(*vector, sign * inverse_length(*vector), direction);
  }
  normalize(direction);
  return neighbors_of(reader, encoder.model(), direction, asked, query);
}

}  // namespace

std::vector<ScoredWord> neighbors_of(const Reader& reader, const WordModel& model, std::span<const float> direction,
                                     std::span<const std::string_view> asked, const WordQuery& query) {
  if (query.pos && !reader.vocabulary.lemmatizer().knows_parts_of_speech()) {
    throw UsageError("this store knows no parts of speech; they come with English, or with a file of `lemmas`");
  }
  if (query.count == 0) return {};
  WordQuery bounded = query;
  bounded.count = std::min<std::size_t>(query.count, ~0U);  // So that its multiples do not overflow.
  return NeighborSearch(reader, model, direction, asked, bounded).run();
}

std::vector<ScoredWord> Snapshot::neighbors(std::string_view word, const WordQuery& query) const {
  return words_near(*this, {{word, 1}}, query);
}

std::vector<ScoredWord> Snapshot::analogy(std::string_view a, std::string_view b, std::string_view c,
                                          const WordQuery& query) const {
  WordQuery like_for_like = query;
  like_for_like.phrases = query.phrases && !std::ranges::all_of(std::array{a, b, c}, is_one_word);
  return words_near(*this, {{a, -1}, {b, 1}, {c, 1}}, like_for_like);
}

}  // namespace freshet
