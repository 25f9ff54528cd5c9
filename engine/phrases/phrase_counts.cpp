#include "engine/phrases/phrase_counts.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <bit>
#include <mutex>
#include <utility>

#include "operators/primitives/selection.hpp"

namespace freshet {
namespace {

// A Bloom filter of phrases by their first three tokens, or their two. The first two choose the word of the filter, so
// that one read answers for both lengths.
class OpeningFilter {
 public:
  explicit OpeningFilter(std::size_t phrases)
      : words_(std::bit_ceil(phrases / 3 + 2)), shift_(64 - std::countr_zero(words_.size())) {}

  void add(const Phrase& phrase) {
    const std::uint64_t pair = hash_pair(phrase[0].word, phrase[1].word);
    words_[pair >> shift_] |= bits_of(phrase.size() == 2 ? pair : hash_triple(pair, phrase[2].word));
  }

  bool may_open(const WordId* words) const {
    const std::uint64_t pair = hash_pair(words[0], words[1]);
    const std::uint64_t unset = ~words_[pair >> shift_];
    return std::min(bits_of(pair) & unset, bits_of(hash_triple(pair, words[2])) & unset) == 0;
  }

 private:
  static constexpr int kPatternBits = 10;
  // Words with three bits set.
  static constexpr auto kPatterns = [] {
    std::array<std::uint64_t, 1 << kPatternBits> patterns{};
    std::uint64_t random = 0;
    for (std::uint64_t& pattern : patterns) {
      while (std::popcount(pattern) < 3) pattern |= std::uint64_t{1} << ((random = extend_hash(random, {})) >> 58);
    }
    return patterns;
  }();

  static std::uint64_t hash_pair(WordId a, WordId b) { return (std::uint64_t{raw(b)} << 32 | raw(a)) * kGoldenRatio; }
  static std::uint64_t hash_triple(std::uint64_t pair, WordId c) { return (pair + raw(c) + 1) * kGoldenRatio; }
  static std::uint64_t bits_of(std::uint64_t hash) { return kPatterns[(hash >> 32) % kPatterns.size()]; }

  std::vector<std::uint64_t> words_;
  int shift_;
};

// Reads a stretch of text at a time. A run starts at each token that may open a phrase, and grows for as long as it is
// the beginning of one.
class PhraseCounter {
 public:
  PhraseCounter(const Reader& reader, TextScan& scan, std::span<const PhraseCandidate> phrases,
                std::span<const NameCandidate> names, std::pmr::memory_resource* memory,
                std::pmr::memory_resource* samples)
      : reader_(reader),
        scan_(scan),
        phrases_(phrases),
        names_(names),
        filter_(phrases.size()),
        counts_(memory),
        sample_size_(std::clamp(kMostHits / (phrases.size() + 2 * names.size() + 1), kLeastSample, kMostSample)) {
    counts_.reserve(phrases.size() + 2 * names.size());
    while (counts_.size() < phrases.size() + 2 * names.size()) counts_.emplace_back(samples);
    sought_.reserve(3 * phrases.size() / 2 + names.size());
    for (std::uint32_t i = 0; i < phrases.size(); ++i) seek_phrase(i);
    for (std::uint32_t i = 0; i < names.size(); ++i) seek_name(i);
  }

  std::pmr::vector<PhraseCounts> take() && {
    scan_.run(1, [&](const TextScan::Batch& batch) {
      Reading reading;
      batch([&](const TextScan::Text& text) { read(text, reading); });
      count(reading.found);
    });
    for (PhraseCounts& counts : counts_) thin(counts);
    for (const auto& [twin, first] : twins_) counts_[twin].count = counts_[first].count;
    for (std::uint32_t i = 0; i < names_.size(); ++i) scale_up(i);
    return std::move(counts_);
  }

 private:
  // More occurrences make a better vector, but all samples are in memory at once.
  static constexpr std::size_t kMostSample = 256;
  static constexpr std::size_t kLeastSample = 32;
  static constexpr std::size_t kMostHits = 64 << 20;
  // Of forms that are read at once, so that their runs stay in the cache.
  static constexpr std::size_t kStretch = 1024;
  // A rare form is in no cache, so it is fetched this many forms early.
  static constexpr std::ptrdiff_t kFormsAhead = 48;

  static constexpr std::uint32_t kNoCandidate = ~0U;

  // A phrase, a name, or the beginning of a phrase.
  struct Sought {
    std::uint32_t candidate = kNoCandidate;
    std::uint16_t punctuation = 0;  // A bit for each token that may come after some.
    bool goes_on = false;
  };

  struct Token {
    std::uint32_t at;        // Its place among the text's forms.
    std::uint32_t position;  // The content words before it.
  };

  // Some tokens in a row.
  struct Run {
    std::uint64_t hash;
    std::uint32_t first;
    std::uint32_t punctuation;  // A bit for each token that comes after some.
  };

  struct Found {
    std::uint32_t candidate;
    bool alone;
    SampledOccurrence hit;
  };

  // One task's room to work in, and its results.
  struct Reading {
    static constexpr std::size_t kRoom = kStretch + 3 * kMaxPhraseTokens;

    std::vector<WordId> words = std::vector<WordId>(kRoom);
    std::vector<Token> tokens = std::vector<Token>(kRoom);
    std::vector<std::uint8_t> quotas = std::vector<std::uint8_t>(kRoom);
    std::vector<Run> runs;
    std::vector<Found> found;
  };

  std::uint32_t number_of_name(std::uint32_t name) const {
    return static_cast<std::uint32_t>(phrases_.size()) + 2 * name;
  }

  void seek_phrase(std::uint32_t number) {
    const Phrase& phrase = phrases_[number].phrase;
    filter_.add(phrase);
    std::uint64_t hash = 0;
    unsigned punctuation = 0;
    for (std::size_t rank = 0; rank < phrase.size(); ++rank) {
      if (rank > 1) sought_[hash].goes_on = true;
      hash = extend_hash(hash, phrase[rank].word);
      if (phrase[rank].after_punctuation) punctuation |= 1U << rank;
    }
    Sought& whole = sought_[hash];
    if (whole.candidate == kNoCandidate) {
      whole = {number, static_cast<std::uint16_t>(punctuation), whole.goes_on};
    } else {
      twins_.emplace_back(number, whole.candidate);
    }
  }

  void seek_name(std::uint32_t number) {
    const NameCandidate& name = names_[number];
    sought_[extend_hash(0, name.word)].candidate = number_of_name(number);
    for (const FormId form : reader_.vocabulary.forms(name.word)) {
      if (scan_[form].is_capital) {
        scan_[form].quota = quota_for(name.capital);
      } else if (rivals(name.capital, name)) {
        scan_[form].quota = quota_for(name.small);
      }
    }
  }

  std::uint8_t quota_for(std::uint64_t count) const {
    constexpr std::uint64_t kSamplesLookedAt = 3;
    const std::uint64_t enough = (kSamplesLookedAt * sample_size_ << kQuotaBits) / count + 1;
    return static_cast<std::uint8_t>(std::min<std::uint64_t>(enough, 1 << kQuotaBits));
  }

  // From the occurrences within a name's quota to all of them.
  void scale_up(std::uint32_t number) {
    const std::uint64_t all = names_[number].capital;
    PhraseCounts& counts = counts_[number_of_name(number)];
    for (std::uint64_t* count : {&counts.count, &counts.alone})
      *count = std::min((*count << kQuotaBits) / quota_for(all), all);
  }

  void read(const TextScan::Text& text, Reading& reading) const {
    std::uint32_t position = 0;
    for (std::size_t begin = 0; begin < text.forms.size(); begin += kStretch) {
      const std::size_t tokens = read_tokens(text.forms, begin, position, reading);
      find_names(text, tokens, reading);
      find_phrases(text, tokens, reading);
      position = reading.tokens[tokens].position;
    }
  }

  // Returns how many the stretch has. Those that a phrase could go on to follow them, and after the text no words do.
  std::size_t read_tokens(std::span<const FormId> forms, std::size_t begin, std::uint32_t position,
                          Reading& reading) const {
    const auto ahead = forms.subspan(begin, std::min(forms.size() - begin, kStretch + 2 * kMaxPhraseTokens));
    WordId* const words = reading.words.data();
    Token* const tokens = reading.tokens.data();
    std::uint8_t* const quotas = reading.quotas.data();
    const ScannedForm* const scanned = &scan_[FormId{0}];
    std::size_t count = 0;
    // Which forms are gaps cannot be predicted, so each is stored as if it were a token.
    auto at = static_cast<std::uint32_t>(begin);
    for (auto id = ahead.begin(); id != ahead.end(); ++id) {
      if (ahead.end() - id > kFormsAhead) __builtin_prefetch(scanned + raw(id[kFormsAhead]));
      const ScannedForm form = scanned[raw(*id)];
      words[count] = form.word;
      tokens[count] = {at++, position};
      quotas[count] = form.quota;
      count += static_cast<std::size_t>(form.word != kNo<WordId>);
      position += static_cast<std::uint32_t>(form.is_content);
    }
    std::fill_n(words + count, kMaxPhraseTokens, kNo<WordId>);
    tokens[count] = {at, position};
    while (count > 0 && tokens[count - 1].at >= begin + kStretch) --count;
    return count;
  }

  void find_names(const TextScan::Text& text, std::size_t tokens, Reading& reading) const {
    const auto is_within_quota = [first_key = sampling_key(text.row, 0), all = reading.tokens.data(),
                                  quotas = reading.quotas.data()](std::size_t i) {
      return (first_key + all[i].position * kGoldenRatio) >> (64 - kQuotaBits) < quotas[i];
    };
    for_each_where(tokens, is_within_quota, [&](std::size_t i) {
      const Token& token = reading.tokens[i];
      const bool is_capital = scan_[text.forms[token.at]].is_capital;
      if (is_capital && !scan_.marks_name(text.forms, token.at)) return;
      reading.found.push_back({sought_.find(extend_hash(0, reading.words[i]))->second.candidate + (is_capital ? 0 : 1),
                               is_capital && scan_.stands_alone(text.forms, token.at), hit_of(text, token, token)});
    });
  }

  void find_phrases(const TextScan::Text& text, std::size_t tokens, Reading& reading) const {
    const WordId* const words = reading.words.data();
    std::vector<Run>& runs = reading.runs;
    for_each_where(
        tokens, [&](std::size_t i) { return filter_.may_open(words + i); },
        [&](std::size_t i) {
          runs.push_back({extend_hash(0, words[i]), static_cast<std::uint32_t>(i), 0});
        });
    for (std::uint32_t rank = 1; !runs.empty(); ++rank) {
      std::size_t kept = 0;
      for (Run run : runs) {
        const Token& last = reading.tokens[run.first + rank];
        run.hash = extend_hash(run.hash, words[run.first + rank]);
        run.punctuation |= static_cast<std::uint32_t>(scan_[text.forms[last.at - 1]].separates) << rank;
        const auto entry = sought_.find(run.hash);
        const Sought sought = entry == sought_.end() ? Sought() : entry->second;
        if (sought.candidate != kNoCandidate && (run.punctuation & ~sought.punctuation) == 0) {
          reading.found.push_back({sought.candidate, false, hit_of(text, reading.tokens[run.first], last)});
        }
        if (sought.goes_on) runs[kept++] = run;
      }
      runs.resize(kept);
    }
  }

  static SampledOccurrence hit_of(const TextScan::Text& text, const Token& first, const Token& last) {
    std::uint64_t spelling = 0;
    for (std::size_t at = first.at; at <= last.at; ++at) spelling = (spelling + raw(text.forms[at])) * kGoldenRatio;
    return {static_cast<std::uint32_t>(sampling_key(text.row, first.position) >> 32), text.number, first.position,
            static_cast<std::uint32_t>(spelling >> 32)};
  }

  void count(std::span<const Found> found) {
    constexpr std::size_t kAhead = 8;
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (i + 2 * kAhead < found.size()) {
        __builtin_prefetch(&counts_[found[i + 2 * kAhead].candidate]);
        const auto& sample = counts_[found[i + kAhead].candidate].sample;
        __builtin_prefetch(sample.data() + sample.size());
      }
      PhraseCounts& counts = counts_[found[i].candidate];
      ++counts.count;
      counts.texts += std::exchange(counts.last_text, found[i].hit.text) != found[i].hit.text ? 1 : 0;
      counts.alone += found[i].alone ? 1 : 0;
      if (found[i].hit.key > counts.highest_key) continue;
      counts.sample.push_back(found[i].hit);
      if (counts.sample.size() >= std::bit_ceil(sample_size_ + sample_size_ / 4)) thin(counts);
    }
  }

  void thin(PhraseCounts& counts) const {
    if (counts.sample.size() <= sample_size_) return;
    const auto end = counts.sample.begin() + static_cast<std::ptrdiff_t>(sample_size_);
    std::ranges::nth_element(counts.sample, end, {}, &SampledOccurrence::key);
    counts.highest_key = end->key;
    counts.sample.resize(sample_size_);
  }

  const Reader& reader_;
  TextScan& scan_;
  std::span<const PhraseCandidate> phrases_;
  std::span<const NameCandidate> names_;
  OpeningFilter filter_;
  boost::unordered_flat_map<std::uint64_t, Sought> sought_;     // By hash, which in 64 bits is as good as the words.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> twins_;  // Phrases that come again, and where they first did.
  std::mutex mutex_;
  std::pmr::vector<PhraseCounts> counts_;
  std::size_t sample_size_;
};

}  // namespace

std::pmr::vector<PhraseCounts> count_candidates(const Reader& reader, TextScan& scan,
                                                std::span<const PhraseCandidate> phrases,
                                                std::span<const NameCandidate> names, std::pmr::memory_resource* memory,
                                                std::pmr::memory_resource* samples) {
  return PhraseCounter(reader, scan, phrases, names, memory, samples).take();
}

}  // namespace freshet
