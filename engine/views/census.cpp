#include "engine/views/census.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <bit>
#include <mutex>

#include "engine/store/phrases.hpp"

namespace freshet {
namespace {

// Finds phrases by their rarest two tokens in a row. A bit for each such pair turns nearly all others away at once.
class Anchors {
 public:
  struct Anchor {
    std::uint32_t phrase;
    std::uint32_t rank;  // Of the pair's second token.
    std::uint32_t next;  // With the same pair.
  };

  Anchors(const State& state, std::span<const PhraseCandidate> phrases)
      : filter_(std::bit_ceil(phrases.size() / 2 + 2)), shift_(64 - std::countr_zero(filter_.size() * 64)) {
    for (std::uint32_t number = 0; number < phrases.size(); ++number) {
      const Phrase& phrase = phrases[number].phrase;
      const std::uint32_t rank = rarest_pair(state.catalogue, phrase);
      const Key pair = pair_key(raw(phrase[rank - 1].word), raw(phrase[rank].word));
      filter_[bit_of(pair) / 64] |= std::uint64_t{1} << bit_of(pair) % 64;
      anchors_.push_back({number, rank, std::exchange(firsts_.try_emplace(pair, kNone).first->second, number)});
    }
  }

  bool may_have(Key pair) const { return (filter_[bit_of(pair) / 64] >> bit_of(pair) % 64 & 1) != 0; }

  template <class Visit>
  void for_each(Key pair, Visit visit) const {
    const auto first = firsts_.find(pair);
    for (auto at = first == firsts_.end() ? kNone : first->second; at != kNone; at = anchors_[at].next) {
      visit(anchors_[at]);
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;

  static std::uint32_t rarest_pair(const Catalogue& catalogue, const Phrase& phrase) {
    if (phrase.size() == 2) return 1;
    const auto count = [&](PhraseToken token) {
      return static_cast<double>((token.is_content ? catalogue.word(token.word) : catalogue.minor(token.word)).count);
    };
    const auto chance = [&](std::uint32_t rank) { return count(phrase[rank - 1]) * count(phrase[rank]); };
    std::uint32_t rarest = 1;
    for (std::uint32_t rank = 2; rank < phrase.size(); ++rank) rarest = chance(rank) < chance(rarest) ? rank : rarest;
    return rarest;
  }

  std::uint64_t bit_of(Key pair) const {
    constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
    return pair * kMixer >> shift_;
  }

  std::vector<std::uint64_t> filter_;
  int shift_;
  std::vector<Anchor> anchors_;
  boost::unordered_flat_map<Key, std::uint32_t> firsts_;
};

class Census {
 public:
  Census(const State& state, const TextScan& scan, std::span<const PhraseCandidate> phrases,
         std::span<const NameCandidate> names, Workspace& workspace, std::pmr::memory_resource* samples)
      : scan_(scan),
        phrases_(phrases),
        reader_(state),
        anchors_(state, phrases),
        watched_(workspace.scratch<std::uint8_t>(2 * std::size_t{state.catalogue.words().size() + 1})),
        tallies_(workspace.memory()),
        sample_size_(std::clamp(kMostHits / (phrases.size() + 2 * names.size() + 1), kLeastSample, kMostSample)) {
    tallies_.reserve(phrases.size() + 2 * names.size());
    while (tallies_.size() < phrases.size() + 2 * names.size()) tallies_.emplace_back(samples);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const WordId word = names[i].word;
      name_tallies_[raw(word)] = static_cast<std::uint32_t>(phrases.size() + 2 * i);
      watched_[watch_place(word, true)] = 1;
      watched_[watch_place(word, false)] = rivals(state.catalogue.word(word).count - names[i].small, names[i]) ? 1 : 0;
    }
  }

  std::pmr::vector<Tally> take() && {
    scan_.run(1, [&](const TextScan::Batch& batch) {
      std::vector<Mark> marks;
      std::vector<Found> found;
      batch([&](const TextScan::Text& text) {
        for (const Mark& mark : mark_places(text.forms, marks)) look_at(text, mark, found);
      });
      const std::lock_guard lock(mutex_);
      for (const Found& each : found) count(each);
    });
    for (Tally& tally : tallies_) thin(tally);
    return std::move(tallies_);
  }

 private:
  // More occurrences make a better vector, but all samples are in memory at once.
  static constexpr std::size_t kMostSample = 384;
  static constexpr std::size_t kLeastSample = 32;
  static constexpr std::size_t kMostHits = 64 << 20;

  // A form that is worth a closer look.
  struct Mark {
    std::uint32_t at;
    std::uint32_t position;  // The content words before it.
    Key pair;                // The token before it, and itself.
  };

  struct Found {
    std::uint32_t tally;
    bool alone;
    Tally::Hit hit;
  };

  // Gaps, which have no word, wrap around to the first places.
  static std::size_t watch_place(WordId word, bool is_capital) {
    return 2 * std::size_t{raw(word) + 1} + (is_capital ? 1 : 0);
  }

  // Which forms matter cannot be predicted, so each is stored as if it did.
  std::span<const Mark> mark_places(std::span<const FormId> forms, std::vector<Mark>& marks) const {
    constexpr std::size_t kStretch = 4096;
    std::size_t marked = 0;
    std::uint32_t position = 0;
    WordId last = kNo<WordId>;
    for (std::size_t begin = 0; begin < forms.size(); begin += kStretch) {
      if (marks.size() < marked + kStretch) marks.resize(marked + kStretch);
      Mark* const out = marks.data();
      const std::size_t end = std::min(forms.size(), begin + kStretch);
      for (auto at = static_cast<std::uint32_t>(begin); at < end; ++at) {
        const ScannedForm form = scan_[forms[at]];
        const Key pair = pair_key(raw(last), raw(form.word));
        out[marked] = {at, position, pair};
        marked += watched_[watch_place(form.word, form.is_capital)] | static_cast<unsigned>(anchors_.may_have(pair));
        position += static_cast<std::uint32_t>(form.is_content);
        last = form.word == kNo<WordId> ? last : form.word;
      }
    }
    return std::span(marks).first(marked);
  }

  void look_at(const TextScan::Text& text, const Mark& mark, std::vector<Found>& found) const {
    const auto hit = [&](std::uint32_t position, std::span<const FormId> forms) {
      constexpr std::uint32_t kMixer = 0x9E3779B1;
      std::uint32_t spelling = 0;
      for (const FormId form : forms) spelling = spelling * kMixer + raw(form);
      return Tally::Hit{static_cast<std::uint32_t>(lot_of(text.row, position) >> 32), text.number, position, spelling};
    };
    const ScannedForm form = scan_[text.forms[mark.at]];
    if (watched_[watch_place(form.word, form.is_capital)] != 0 &&
        (!form.is_capital || scan_.marks_name(text.forms, mark.at))) {
      found.push_back({name_tallies_.find(raw(form.word))->second + (form.is_capital ? 0 : 1),
                       form.is_capital && scan_.stands_alone(text.forms, mark.at),
                       hit(mark.position, text.forms.subspan(mark.at, 1))});
    }
    if (!anchors_.may_have(mark.pair)) return;
    anchors_.for_each(mark.pair, [&](const Anchors::Anchor& anchor) {
      const Phrase& phrase = phrases_[anchor.phrase].phrase;
      const std::span<const FormId> forms = reader_.match(phrase, anchor.rank, text.forms, mark.at);
      if (forms.empty()) return;
      const std::uint32_t position = mark.position - content_words(std::span(phrase).first(anchor.rank));
      found.push_back({anchor.phrase, false, hit(position, forms)});
    });
  }

  void count(const Found& found) {
    Tally& tally = tallies_[found.tally];
    ++tally.count;
    tally.alone += found.alone ? 1 : 0;
    if (found.hit.lot > tally.highest_lot) return;
    tally.sample.push_back(found.hit);
    if (tally.sample.size() >= std::bit_ceil(sample_size_ + sample_size_ / 4)) thin(tally);
  }

  void thin(Tally& tally) const {
    if (tally.sample.size() <= sample_size_) return;
    const auto end = tally.sample.begin() + static_cast<std::ptrdiff_t>(sample_size_);
    std::ranges::nth_element(tally.sample, end, {}, &Tally::Hit::lot);
    tally.highest_lot = end->lot;
    tally.sample.resize(sample_size_);
  }

  const TextScan& scan_;
  std::span<const PhraseCandidate> phrases_;
  PhraseReader reader_;
  Anchors anchors_;
  Scratch<std::uint8_t> watched_;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> name_tallies_;
  std::mutex mutex_;
  std::pmr::vector<Tally> tallies_;
  std::size_t sample_size_;
};

}  // namespace

std::pmr::vector<Tally> take_census(const State& state, const TextScan& scan, std::span<const PhraseCandidate> phrases,
                                    std::span<const NameCandidate> names, Workspace& workspace,
                                    std::pmr::memory_resource* samples) {
  return Census(state, scan, phrases, names, workspace, samples).take();
}

}  // namespace freshet
