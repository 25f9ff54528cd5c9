#include "engine/phrases/candidates.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <mutex>

#include "operators/language/languages.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::size_t kCandidatesPerTask = 2048;

// Gathers candidates from any thread, to the same result in any order.
class CandidateSet {
 public:
  CandidateSet(const Reader& reader, std::pmr::memory_resource* memory) : reader_(reader), all_(memory) {}

  void add(PhraseCandidate candidate) {
    if (!is_eligible(candidate.phrase)) return;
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
  bool is_eligible(const Phrase& phrase) const {
    const auto is_rare = [&](PhraseToken token) {
      return token.is_content && !reader_.vocabulary.has_vector(token.word);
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
    const Articles& titles = reader_.articles;
    if (kept.title == kNo<TitleId> || titles.text(other.title) < titles.text(kept.title)) kept.title = other.title;
  }

  const Reader& reader_;
  std::mutex mutex_;
  boost::unordered_flat_map<std::uint64_t, std::size_t> places_;
  std::pmr::vector<PhraseCandidate> all_;
};

void add_titles(const Reader& reader, const Parallel& parallel, CandidateSet& candidates) {
  parallel(reader.articles.title_bound(), kCandidatesPerTask, [&](std::size_t begin, std::size_t end) {
    reader.articles.for_each_title(begin, end, [&](TitleId title) {
      const std::string_view text = reader.articles.text(title);
      // The name in "Red Army (band)" is that of something else too.
      const std::string_view name = text.ends_with(')') ? text.substr(0, text.rfind(" (")) : text;
      const auto is_letter = [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; };
      if (std::ranges::all_of(name, is_letter)) return;
      candidates.add({reader.vocabulary.phrase(name), name == text ? title : kNo<TitleId>});
    });
  });
}

void add_entries(const Reader& reader, const Lexicon& lexicon, const Parallel& parallel, CandidateSet& candidates) {
  constexpr std::size_t kEntriesPerTask = 1 << 15;
  parallel(lexicon.size(), kEntriesPerTask, [&](std::size_t begin, std::size_t end) {
    // A lexicon's phrases share their words, and a word that the corpus lacks is slow to look up.
    boost::unordered_flat_map<std::string_view, Lookup, std::hash<std::string_view>> known;
    const auto look_up = [&](std::string_view token) {
      const auto [place, is_new] = known.try_emplace(token);
      if (is_new) place->second = reader.vocabulary.look_up(token);
      return place->second;
    };
    for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
      const std::string_view key = lexicon.lemma(node);
      if (is_phrase_key(key)) candidates.add({phrase_in(key, look_up)});
    }
  });
}

// The stop words between a pair, as one number: none, "of", or "of the".
using Connector = std::uint64_t;
constexpr std::size_t kLongestConnector = 2;
// Each pair as one number too.
template <class Pairs>
using PairsByConnector = boost::unordered_flat_map<Connector, Pairs>;

Phrase phrase_of(std::uint64_t pair, Connector connector) {
  Phrase phrase{{static_cast<WordId>(pair >> 32)}};
  for (const std::uint64_t token : {connector >> 32, connector & ~0U}) {
    if (token != 0) phrase.push_back({static_cast<WordId>(token - 1), /*is_content=*/false});
  }
  phrase.push_back({static_cast<WordId>(pair)});
  return phrase;
}

// Two content words in a row, unless they are only a piece of a longer name, as "York City" is. With stop words between
// them, they are both names or neither is.
void add_pairs(const TextScan& scan, std::span<const FormId> forms,
               PairsByConnector<std::vector<std::uint64_t>>& pairs) {
  const auto is_capital = [&](std::size_t at) { return at < forms.size() && scan[forms[at]].is_capital; };
  for (std::size_t start = 0; start < forms.size(); ++start) {
    const ScannedForm first = scan[forms[start]];
    if (!first.is_content || (first.is_capital && is_capital(start - 1))) continue;
    Connector connector = 0;
    std::size_t end = start + 1;
    for (; end < forms.size() && end <= start + kLongestConnector && scan[forms[end]].connects; ++end) {
      connector = connector << 32 | (raw(scan[forms[end]].word) + 1);
    }
    if (end == forms.size()) break;
    const ScannedForm last = scan[forms[end]];
    if (!last.is_content || (last.is_capital && is_capital(end + 1))) continue;
    if (connector != 0 && first.is_capital != last.is_capital) continue;
    pairs[connector].push_back(std::uint64_t{raw(first.word)} << 32 | raw(last.word));
  }
}

// One text in this many is read for collocations: all of a small store, and never more than a bounded amount.
std::uint64_t collocation_sampling(std::uint64_t tokens) {
  constexpr std::uint64_t kLeastWords = 1 << 19;
  constexpr std::uint64_t kMostWords = 1 << 22;
  constexpr std::uint64_t kUsualOneIn = 12;
  return std::max(std::min(tokens / kLeastWords, kUsualOneIn), tokens / kMostWords) + 1;
}

void add_collocations(const Reader& reader, const TextScan& scan, std::pmr::memory_resource* memory,
                      CandidateSet& candidates) {
  const std::uint64_t one_in = collocation_sampling(reader.vocabulary.tokens());
  PairsByConnector<std::pmr::vector<std::uint64_t>> all;
  std::mutex mutex;
  scan.run(one_in, [&](const TextScan::Batch& batch) {
    PairsByConnector<std::vector<std::uint64_t>> found;
    batch([&](const TextScan::Text& text) { add_pairs(scan, text.forms, found); });
    const std::lock_guard lock(mutex);
    for (const auto& [connector, here] : found) {
      auto& pairs = all.try_emplace(connector, memory).first->second;
      pairs.insert(pairs.end(), here.begin(), here.end());
    }
  });
  for (auto& [connector, pairs] : all) {
    sort_keys(pairs);
    for (std::size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
      while (end < pairs.size() && pairs[end] == pairs[begin]) ++end;
      if (end - begin < reader.settings.min_count) continue;
      Phrase phrase = phrase_of(pairs[begin], connector);
      if (phrase.front().word != phrase.back().word &&
          reader.vocabulary.association(phrase, (end - begin) * one_in) >= kStrongCollocation) {
        candidates.add({.phrase = std::move(phrase), .is_known = false});
      }
    }
  }
}

}  // namespace

std::pmr::vector<PhraseCandidate> phrase_candidates(const Reader& reader, const TextScan& scan,
                                                    std::pmr::memory_resource* memory, const Parallel& parallel) {
  CandidateSet candidates(reader, memory);
  add_titles(reader, parallel, candidates);
  for (const OpenLexicon& lexicon : reader.lexicons) add_entries(reader, lexicon.graph, parallel, candidates);
  add_collocations(reader, scan, memory, candidates);
  return std::move(candidates).take();
}

std::vector<NameCandidate> name_candidates(const Reader& reader, const TextScan& scan,
                                           std::pmr::memory_resource* memory) {
  // Below this share, a name's lower-case uses are typos or parts of URLs.
  constexpr std::uint64_t kMostTimesCommonerName = 300;
  std::pmr::vector<std::uint64_t> capitals(reader.vocabulary.id_bound(), memory);
  for (std::uint32_t id = 0, forms = reader.vocabulary.form_bound(); id < forms; ++id) {
    const FormId form{id};
    if (scan[form].is_capital) capitals[raw(scan[form].word)] += reader.vocabulary.count(form);
  }
  std::vector<NameCandidate> candidates;
  reader.vocabulary.for_each([&](WordId word, const WordCounts& entry) {
    const std::uint64_t capital = capitals[raw(word)];
    const NameCandidate candidate{word, capital, entry.count - capital};
    if (candidate.small >= reader.settings.min_count && candidate.small * kMostTimesCommonerName >= capital &&
        is_also_name(reader, candidate, capital)) {
      candidates.push_back(candidate);
    }
  });
  return candidates;
}

bool is_also_name(const Reader& reader, const NameCandidate& candidate, std::uint64_t alone) {
  // Any word gets a capital now and then, in a heading or a quotation.
  constexpr std::uint64_t kMostTimesCommonerWord = 20;
  return alone >= reader.settings.min_count && alone * kMostTimesCommonerWord >= candidate.small;
}

}  // namespace freshet
