#include "engine/views/candidates.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <mutex>

#include "engine/store/phrases.hpp"
#include "operators/language/languages.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::size_t kCandidatesPerTask = 2048;

// Gathers candidates from any thread, to the same result in any order.
class CandidateSet {
 public:
  CandidateSet(const State& state, Workspace& workspace) : state_(state), all_(workspace.memory()) {}

  void add(PhraseCandidate candidate) {
    if (!is_listable(candidate.phrase)) return;
    const std::lock_guard lock(mutex_);
    const auto [place, is_new] = places_.try_emplace(hash_of(candidate.phrase), all_.size());
    if (is_new) {
      all_.push_back(std::move(candidate));
    } else if (same_words(all_[place->second].phrase, candidate.phrase)) {
      merge(candidate, all_[place->second]);
    }
  }

  std::pmr::vector<PhraseCandidate> take() && { return std::move(all_); }

 private:
  // "The Wall" and "in fact" would only be their one word again.
  bool is_listable(const Phrase& phrase) const {
    const auto is_rare = [&](PhraseToken token) {
      return token.is_content && state_.catalogue.word(token.word).count < state_.settings.min_count;
    };
    return phrase.size() > 1 && (phrase[0].is_content || content_words(phrase) > 1) &&
           std::ranges::none_of(phrase, is_rare);
  }

  void merge(const PhraseCandidate& other, PhraseCandidate& kept) const {
    for (std::size_t i = 0; i < kept.phrase.size(); ++i) {
      kept.phrase[i].after_punctuation |= other.phrase[i].after_punctuation;
    }
    kept.is_known |= other.is_known;
    if (other.title == kNo<TitleId>) return;
    const Dictionary<TitleId> titles = state_.catalogue.titles();
    if (kept.title == kNo<TitleId> || titles.text(other.title) < titles.text(kept.title)) kept.title = other.title;
  }

  const State& state_;
  std::mutex mutex_;
  boost::unordered_flat_map<std::uint64_t, std::size_t> places_;
  std::pmr::vector<PhraseCandidate> all_;
};

// Most tokens are known as they are written, which saves lemmatising them.
TokenFinder token_finder(const State& state) {
  return [&catalogue = state.catalogue, &table = form_table(state),
          lemmatizer = state.lemmatizer()](std::string_view written) -> std::optional<PhraseToken> {
    if (const auto form = catalogue.forms().find(written)) {
      return PhraseToken{table[*form].word, table.kind(*form) == FormKind::kContent};
    }
    const std::string lemma = lemmatizer.lemma(written);
    const auto word = lemma.empty() ? catalogue.find_minor(lemmatizer.term(written)) : catalogue.words().find(lemma);
    return word ? std::optional(PhraseToken{*word, !lemma.empty()}) : std::nullopt;
  };
}

void add_titles(const State& state, const Parallel& parallel, CandidateSet& candidates) {
  const Catalogue& catalogue = state.catalogue;
  const TokenFinder find = token_finder(state);
  parallel(catalogue.titles().size(), kCandidatesPerTask, [&](std::size_t begin, std::size_t end) {
    catalogue.table(CatalogueTable::kNames).scan(begin, end - 1, [&](Key key, Bytes) {
      const auto title = static_cast<TitleId>(key);
      const std::string_view text = catalogue.titles().text(title);
      // The name in "Red Army (band)" is that of something else too.
      const std::string_view name = text.ends_with(')') ? text.substr(0, text.rfind(" (")) : text;
      const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
      if (std::ranges::all_of(name, is_letter)) return;
      candidates.add({parse_phrase(name, find), name == text ? title : kNo<TitleId>});
    });
  });
}

void add_entries(const State& state, const Lexicon& lexicon, const Parallel& parallel, CandidateSet& candidates) {
  const TokenFinder find = token_finder(state);
  parallel(lexicon.size(), kCandidatesPerTask, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
      const std::string_view key = lexicon.lemma(node);
      if (is_phrase_key(key)) candidates.add({parse_phrase(key, find)});
    }
  });
}

// Two content words in a row, unless they are only a piece of a longer name, as "York City" is.
void add_pairs(const TextScan& scan, std::span<const FormId> forms, std::vector<Key>& pairs) {
  const auto is_capital = [&](std::size_t at) { return at < forms.size() && scan[forms[at]].is_capital; };
  for (std::size_t at = 1; at < forms.size(); ++at) {
    const ScannedForm first = scan[forms[at - 1]];
    const ScannedForm second = scan[forms[at]];
    if (!first.is_content || !second.is_content) continue;
    if ((first.is_capital && is_capital(at - 2)) || (second.is_capital && is_capital(at + 1))) continue;
    pairs.push_back(pair_key(raw(first.word), raw(second.word)));
  }
}

// One text in this many is read for collocations: all of a small store, and never more than a bounded amount.
std::uint64_t collocation_sampling(std::uint64_t tokens) {
  constexpr std::uint64_t kLeastWords = 1 << 19;
  constexpr std::uint64_t kMostWords = 1 << 22;
  constexpr std::uint64_t kUsualOneIn = 12;
  return std::max(std::min(tokens / kLeastWords, kUsualOneIn), tokens / kMostWords) + 1;
}

void add_collocations(const State& state, const TextScan& scan, Workspace& workspace, CandidateSet& candidates) {
  const std::uint64_t one_in = collocation_sampling(state.totals.tokens);
  std::pmr::vector<Key> pairs(workspace.memory());
  std::mutex mutex;
  scan.run(one_in, [&](const TextScan::Batch& batch) {
    std::vector<Key> found;
    batch([&](const TextScan::Text& text) { add_pairs(scan, text.forms, found); });
    const std::lock_guard lock(mutex);
    pairs.insert(pairs.end(), found.begin(), found.end());
  });
  sort_keys(pairs);
  for (std::size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
    while (end < pairs.size() && pairs[end] == pairs[begin]) ++end;
    if (end - begin < state.settings.min_count) continue;
    Phrase pair{{static_cast<WordId>(pairs[begin] >> 32)}, {static_cast<WordId>(pairs[begin])}};
    if (pair[0].word != pair[1].word && stickiness(state, pair, (end - begin) * one_in) >= kStrongCollocation) {
      candidates.add({.phrase = std::move(pair), .is_known = false});
    }
  }
}

}  // namespace

std::pmr::vector<PhraseCandidate> phrase_candidates(const State& state, const TextScan& scan, Workspace& workspace,
                                                    const Parallel& parallel) {
  CandidateSet candidates(state, workspace);
  add_titles(state, parallel, candidates);
  for (const AttachedLexicon& lexicon : state.lexicons) add_entries(state, lexicon.graph(), parallel, candidates);
  add_collocations(state, scan, workspace, candidates);
  return std::move(candidates).take();
}

std::vector<NameCandidate> name_candidates(const State& state, const TextScan& scan, Workspace& workspace) {
  // Fewer small letters than this are slips, and parts of addresses.
  constexpr std::uint64_t kMostTimesCommonerName = 300;
  const auto capitals = workspace.scratch<std::uint64_t>(state.catalogue.words().size());
  state.catalogue.for_each_form([&](FormId form, const FormEntry& entry) {
    if (scan[form].is_capital) capitals[raw(scan[form].word)] += entry.count;
  });
  std::vector<NameCandidate> candidates;
  state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    const std::uint64_t capital = capitals[raw(word)];
    const NameCandidate candidate{word, capital, entry.count - capital};
    if (candidate.small >= state.settings.min_count && candidate.small * kMostTimesCommonerName >= capital &&
        is_also_name(state, candidate, capital)) {
      candidates.push_back(candidate);
    }
  });
  return candidates;
}

bool is_also_name(const State& state, const NameCandidate& candidate, std::uint64_t alone) {
  // Any word gets a capital now and then, in a heading or a quotation.
  constexpr std::uint64_t kMostTimesCommonerWord = 20;
  return alone >= state.settings.min_count && alone * kMostTimesCommonerWord >= candidate.small;
}

}  // namespace freshet
