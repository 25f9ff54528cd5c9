#include "engine/reader/occurrences.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <mutex>

#include "operators/primitives/hash.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// The work of a sample's first pass, which takes some milliseconds: positions in posting lists, excerpts, or forms.
constexpr double kPositionsPerPass = 1 << 20;
constexpr double kExcerptsPerPass = 1 << 16;
constexpr double kFormsPerPass = 1 << 20;
// A pass that finds too little is followed by one over this many times as many texts.
constexpr double kWidening = 4;

double fraction_of(std::uint64_t key) { return static_cast<double>(key >> 11) * 0x1p-53; }
// From 0 to 1. A sample of texts takes those below its rate.
double text_key(const TextRow& text) { return fraction_of(sampling_key(text, 0)); }

// Stop words have no positions, so a phrase of nothing else has to be looked for in whole texts.
bool has_positions(const Phrase& phrase) { return content_words(phrase) > 0; }

// Walks the live texts of one leaf that have all of a phrase's tokens and some tags.
class CandidateTexts {
 public:
  CandidateTexts(const Leaf& leaf, const Phrase& phrase, const TagFilter& tags)
      : leaf_(leaf), phrase_(phrase), tags_(tags.cursors(leaf)) {
    for (const PhraseToken token : phrase) {
      if (const auto list = leaf.postings(token.word)) lists_.push_back(*list);
    }
    if (lists_.size() < phrase.size() || std::ranges::count(tags_, PostingCursor::kEnd, &TermCursor::row) > 0)
      lists_.clear();
  }

  // Moves along the list of the token at `rank`, to the next text that has all the tokens and passes
  // may_sample(a lower bound on the text's key, that token's count in it).
  template <class MaySample>
  bool next(std::size_t rank, MaySample may_sample) {
    // A shorter list is sampled sooner by its texts' own keys than by fetching the leaf's norms.
    constexpr std::uint32_t kLeastForNorms = 8;
    if (lists_.empty()) return false;
    if (!norms_ && lists_[rank].size() >= kLeastForNorms) norms_ = leaf_.norms();
    const std::uint8_t* const keys = norms_ ? norms_->keys.data() : nullptr;
    for (PostingReader list = lists_[rank]; list.next();) {  // A copy can stay in registers.
      const float least_key = keys == nullptr ? 0 : keys[list.row()] * (1.0F / 256);
      if (!may_sample(least_key, list.count()) || !leaf_.is_live(list.row())) continue;
      lists_[rank] = list;
      row_ = list.row();
      if (has_tags() && std::ranges::all_of(lists_, [&](PostingReader& other) { return reaches(other, row_); }))
        return true;
    }
    return false;
  }

  std::uint32_t row() const { return row_; }
  // How often the text has the token at that rank.
  std::uint32_t count(std::size_t rank) const { return lists_[rank].count(); }

  // The positions from which the phrase's content words follow each other. Without any, the one position 0.
  std::span<const std::uint32_t> starts() {
    starts_.clear();
    std::uint32_t offset = 0;
    for (std::size_t rank = 0; rank < phrase_.size(); ++rank) {
      PostingReader& list = lists_[rank];
      if (!phrase_[rank].is_content) continue;
      if (offset > 0) keep_followed(list, offset);
      while (offset == 0 && starts_.size() < list.count()) starts_.push_back(list.position());
      ++offset;
    }
    if (offset == 0) starts_.push_back(0);
    return starts_;
  }

 private:
  bool has_tags() {
    return std::ranges::all_of(tags_, [&](TermCursor& tagged) { return tagged.reaches(row_); });
  }

  static bool reaches(PostingReader& list, std::uint32_t row) {
    PostingReader copy = list;
    while ((copy.count() == 0 || copy.row() < row) && copy.next()) {
    }
    list = copy;
    return list.row() == row;
  }

  // Keeps the starts from which the list's word stands `offset` positions on.
  void keep_followed(PostingReader& list, std::uint32_t offset) {
    std::size_t kept = 0;
    std::size_t next = 0;
    for (std::uint32_t left = list.count(); left > 0 && next < starts_.size(); --left) {
      const std::uint32_t position = list.position();
      while (next < starts_.size() && starts_[next] + offset < position) ++next;
      if (next < starts_.size() && starts_[next] + offset == position) starts_[kept++] = starts_[next++];
    }
    starts_.resize(kept);
  }

  const Leaf& leaf_;
  const Phrase& phrase_;
  std::vector<TermCursor> tags_;
  std::vector<PostingReader> lists_;  // Of the tokens.
  std::shared_ptr<const TextNorms> norms_;
  std::uint32_t row_ = 0;
  std::vector<std::uint32_t> starts_;
};

// A place where the postings allow the phrase to stand.
struct CandidateMatch {
  double key;  // A sample takes the lowest.
  const Leaf* leaf;
  std::uint32_t row;
  std::uint32_t position;
};

// Reads the text at candidate matches, and finds the phrase there.
class MatchReader {
 public:
  MatchReader(const Reader& reader, const Phrase& phrase, std::size_t reach)
      : reader_(reader),
        matcher_(reader, phrase.size() > 1),
        table_(reader.corpus.form_table()),
        phrase_(phrase),
        reach_(reach) {}

  // Calls visit(candidate, its occurrences) for each candidate, until that returns false.
  template <class Visit>
  void read(std::span<const CandidateMatch> candidates, Visit visit) {
    // Nearly all the time goes on waiting for memory. So bytes are fetched well ahead, and their forms' classes one
    // candidate ahead.
    constexpr std::size_t kAhead = 8;
    std::vector<Excerpt> excerpts;
    for (const CandidateMatch& each : candidates) excerpts.push_back(has_positions(phrase_) ? around(each) : Excerpt());
    const auto decode = [&](std::size_t i) -> std::span<const FormId> {
      if (i == candidates.size()) return {};
      if (!has_positions(phrase_)) return decoders_[i % 2](candidates[i].leaf->excerpt(candidates[i].row).forms);
      const Bytes ahead = excerpts[std::min(i + kAhead, excerpts.size() - 1)].forms;
      for (const std::byte* line : {&ahead.front(), &ahead[ahead.size() / 2], &ahead.back()}) __builtin_prefetch(line);
      const std::span<const FormId> forms = decoders_[i % 2](excerpts[i].forms);
      for (const FormId form : forms) table_.prefetch(form);
      return forms;
    };
    std::span<const FormId> decoded = decode(0);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      reader_.check_stop();
      const std::span<const FormId> forms = std::exchange(decoded, decode(i + 1));
      if (!visit(candidates[i], find(candidates[i], excerpts[i], forms))) return;
    }
  }

  double forms_read() const { return forms_read_; }

 private:
  // As many content words on each side are at least as many forms. A stop word before the first may need one more.
  Excerpt around(const CandidateMatch& candidate) const {
    const auto words = static_cast<std::uint32_t>(reach_ + phrase_.size() - 1);
    const std::uint32_t position = candidate.position;
    return candidate.leaf->excerpt(candidate.row, position - std::min(position, words), position + words);
  }

  std::span<const Occurrence> find(const CandidateMatch& candidate, const Excerpt& excerpt,
                                   std::span<const FormId> forms) {
    found_.clear();
    forms_read_ += static_cast<double>(forms.size());
    const bool is_placed = has_positions(phrase_);
    const std::size_t first = is_placed ? matcher_.place_of(candidate.position, excerpt, forms) : 0;
    for (std::size_t at = first; at < (is_placed ? first + 1 : forms.size()); ++at) {
      if (!is_placed && table_[forms[at]].word != phrase_[0].word) continue;
      const std::span<const FormId> match = matcher_.match(phrase_, forms, at);
      if (match.empty()) continue;
      const auto start = static_cast<std::size_t>(match.data() - forms.data());
      const std::size_t before = std::min(start, reach_);
      const std::size_t after = std::min(forms.size() - start - match.size(), reach_);
      found_.push_back({candidate.leaf->row(candidate.row).article,
                        forms.subspan(start - before, before + match.size() + after), before, match.size()});
    }
    return found_;
  }

  const Reader& reader_;
  PhraseMatcher matcher_;
  const FormTable& table_;
  const Phrase& phrase_;
  std::size_t reach_;
  std::array<FormDecoder, 2> decoders_;
  std::vector<Occurrence> found_;
  double forms_read_ = 0;
};

// Calls gather(leaf, its candidate texts) for the leaves, side by side unless the phrase is too rare for that to pay.
template <class Gather>
void for_each_leaf(const Reader& reader, const Phrase& phrase, const TagFilter& tags, Gather gather) {
  constexpr std::uint64_t kPostingsPerTask = 1 << 15;
  const std::span<const Leaf> leaves = reader.corpus.leaves();
  std::uint64_t postings = 1;
  for (const PhraseToken token : phrase) postings += reader.vocabulary.counts(token).articles;
  reader.for_each(leaves.size(), leaves.size() * kPostingsPerTask / postings + 1,
                  [&](std::size_t i) { gather(leaves[i], CandidateTexts(leaves[i], phrase, tags)); });
}

// The occurrences of a word in one text get evenly spaced keys, from the text's own on, so that one comparison passes
// over most texts. It draws those with keys in (low, high].
std::vector<CandidateMatch> draw_word(const Leaf& leaf, CandidateTexts& texts, double low, double high) {
  constexpr std::uint64_t kPrimeStride = 2'654'435'761;  // It shuffles any smaller number of places.
  std::vector<CandidateMatch> drawn;
  while (texts.next(0, [=](double key, std::uint32_t count) { return key <= high * count; })) {
    const TextRow& text = leaf.row(texts.row());
    const std::span<const std::uint32_t> starts = texts.starts();
    for (std::uint32_t turn = 0; turn < starts.size(); ++turn) {
      const double key = (turn + text_key(text)) / static_cast<double>(starts.size());
      if (key > high) break;
      if (key <= low) continue;
      drawn.push_back({key, &leaf, texts.row(), starts[(text.seed + turn * kPrimeStride) % starts.size()]});
    }
  }
  return drawn;
}

// How often a text has a phrase is not known before its positions are read, so whole texts are drawn: those whose keys
// are in (low, high].
std::vector<CandidateMatch> draw_phrase(const Leaf& leaf, CandidateTexts& texts, std::size_t rarest, double low,
                                        double high) {
  std::vector<CandidateMatch> drawn;
  while (texts.next(rarest, [=](double key, std::uint32_t) { return key <= high; })) {
    const TextRow& text = leaf.row(texts.row());
    if (text_key(text) <= low || text_key(text) > high) continue;
    for (const std::uint32_t start : texts.starts()) {
      // Hashed again, since the texts were chosen by the keys of their first words.
      const std::uint64_t key = sampling_key(text, start);
      drawn.push_back({fraction_of(hash64(std::as_bytes(std::span(&key, 1)))), &leaf, texts.row(), start});
    }
  }
  return drawn;
}

std::size_t rarest_token(const Reader& reader, const Phrase& phrase) {
  const auto articles_with = [&](PhraseToken token) { return reader.vocabulary.counts(token).articles; };
  return static_cast<std::size_t>(std::ranges::min_element(phrase, {}, articles_with) - phrase.begin());
}

// The share of the texts whose positions one pass can read.
double first_rate(const Reader& reader, const Phrase& phrase) {
  double positions = 0;
  for (const Term term : terms_in(phrase)) positions += static_cast<double>(reader.vocabulary.count(term.word));
  return kPositionsPerPass / std::max(positions, kPositionsPerPass);
}

struct Draw {
  std::vector<CandidateMatch> candidates;  // In order of key.
  double total;                            // About how many there are in all.
};

Draw draw(const Reader& reader, const Phrase& phrase, const TagFilter& tags, std::size_t wanted) {
  constexpr double kDeviations = 3;  // Of the number drawn, so that it is seldom too few.
  constexpr std::size_t kEnoughOfPhrase = 256;
  const bool is_word = phrase.size() == 1 && phrase[0].is_content;
  const std::size_t rarest = rarest_token(reader, phrase);
  const double enough = static_cast<double>(wanted) + kDeviations * std::sqrt(static_cast<double>(wanted));
  const WordCounts counts = reader.vocabulary.counts(phrase[rarest]);
  const double first = is_word                 ? enough / static_cast<double>(counts.count + 1)
                       : has_positions(phrase) ? first_rate(reader, phrase)
                                               : enough / static_cast<double>(counts.articles + 1);
  std::vector<CandidateMatch> drawn;
  std::mutex mutex;
  for (double low = -1, rate = std::min(first, 1.0);; low = std::exchange(rate, std::min(kWidening * rate, 1.0))) {
    for_each_leaf(reader, phrase, tags, [&](const Leaf& leaf, CandidateTexts texts) {
      const auto here = is_word ? draw_word(leaf, texts, low, rate) : draw_phrase(leaf, texts, rarest, low, rate);
      const std::lock_guard lock(mutex);
      drawn.insert(drawn.end(), here.begin(), here.end());
    });
    if (rate < 1 && drawn.size() < (is_word ? wanted : std::min(wanted, kEnoughOfPhrase))) continue;
    const double total = static_cast<double>(drawn.size()) / rate;
    const auto end = drawn.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, drawn.size()));
    std::ranges::nth_element(drawn, end, {}, &CandidateMatch::key);
    drawn.erase(end, drawn.end());
    std::ranges::sort(drawn, {}, &CandidateMatch::key);
    return {std::move(drawn), total};
  }
}

// A token's counts in the texts whose keys are up to `high`.
WordCounts count_token(const Reader& reader, PhraseToken token, double high, const TagFilter& tags) {
  if (high == 1 && tags.passes_all()) return reader.vocabulary.counts(token);
  std::atomic<std::uint64_t> occurrences = 0;
  std::atomic<std::uint64_t> articles = 0;
  for_each_leaf(reader, {token}, tags, [&](const Leaf& leaf, CandidateTexts texts) {
    WordCounts counts;
    while (texts.next(0, [=](double key, std::uint32_t) { return key <= high; })) {
      if (text_key(leaf.row(texts.row())) > high) continue;
      counts.count += texts.count(0);
      ++counts.articles;
    }
    occurrences += counts.count;
    articles += counts.articles;
  });
  return {occurrences, articles};
}

// With one content word, each of its occurrences has to be read; and with none, each text.
double first_counting_rate(const Reader& reader, const Phrase& phrase) {
  const std::vector<Term> terms = terms_in(phrase);
  if (content_words(phrase) > 1) return first_rate(reader, phrase);
  const double passes = terms.empty() ? static_cast<double>(reader.vocabulary.tokens()) / kFormsPerPass
                                      : static_cast<double>(reader.vocabulary.count(terms[0].word)) / kExcerptsPerPass;
  return 1 / std::max(passes, 1.0);
}

}  // namespace

PhraseMatcher::PhraseMatcher(const Reader& reader, bool for_phrases) : table_(reader.corpus.form_table()) {
  if (!for_phrases) return;
  for (const std::string_view gap : kJoiners) {
    if (const auto form = reader.vocabulary.find_form(gap_form(gap, /*breaks=*/false))) joiners_.push_back(*form);
  }
}

bool PhraseMatcher::step(std::span<const FormId> forms, std::size_t& place, std::size_t direction,
                         PhraseToken later) const {
  for (place += direction; place < forms.size() && table_[forms[place]].word == kNo<WordId>; place += direction) {
    if (!later.after_punctuation && std::ranges::count(joiners_, forms[place]) == 0) return false;
  }
  return place < forms.size();
}

std::span<const FormId> PhraseMatcher::match(const Phrase& phrase, std::span<const FormId> forms,
                                             std::size_t at) const {
  const auto rank = std::ranges::find(phrase, true, &PhraseToken::is_content) - phrase.begin();
  return match(phrase, static_cast<std::size_t>(rank) % phrase.size(), forms, at,
               [&](std::size_t i, FormId form) { return table_[form].word == phrase[i].word; });
}

std::size_t PhraseMatcher::place_of(std::uint32_t position, const Excerpt& excerpt,
                                    std::span<const FormId> forms) const {
  std::size_t end = 0;
  for (std::uint32_t next = excerpt.position; next <= position; ++end) next += table_[forms[end]].context.words();
  return end - 1;
}

std::uint64_t sample_occurrences(const Reader& reader, const Phrase& phrase, const Sampling& sampling,
                                 const std::function<void(const Occurrence&)>& visit) {
  // The postings do not tell of the stop words and gaps in a phrase, so some of its candidates will fail.
  constexpr std::size_t kCandidatesOfPhrase = 4096;
  // So that the sample of a phrase of stop words is not that of a few long texts.
  constexpr std::size_t kMostPerText = 16;
  const auto [candidates, total] =
      draw(reader, phrase, sampling.tags, std::max(sampling.limit, phrase.size() > 1 ? kCandidatesOfPhrase : 1));
  MatchReader matches(reader, phrase, sampling.reach);
  double tried = 0;
  double found = 0;
  std::size_t visited = 0;
  matches.read(candidates, [&](const CandidateMatch&, std::span<const Occurrence> here) {
    ++tried;
    found += static_cast<double>(here.size());
    here = here.first(std::min({here.size(), kMostPerText, sampling.limit - visited}));
    std::ranges::for_each(here, std::cref(visit));
    visited += here.size();
    return visited < sampling.limit && (has_positions(phrase) || matches.forms_read() < kFormsPerPass);
  });
  return tried == 0 ? 0 : static_cast<std::uint64_t>(std::llround(found * total / tried));
}

PhraseCount count_occurrences(const Reader& reader, const Phrase& phrase, bool exact, const TagFilter& tags) {
  if (phrase.size() == 1) {
    const WordCounts counts = count_token(reader, phrase[0], 1, tags);
    return {counts.count, counts.articles};
  }
  // An estimate from this many articles is good to a few percent.
  constexpr std::uint64_t kEnoughArticles = 500;
  const std::size_t rarest = rarest_token(reader, phrase);
  std::atomic<std::uint64_t> occurrences = 0;
  std::atomic<std::uint64_t> articles = 0;
  double high = exact ? 1 : first_counting_rate(reader, phrase);
  // The next pass aims a little beyond enough.
  const auto widening = [&] { return std::clamp(1.3 * kEnoughArticles / std::max<double>(articles, 1), 1.5, 16.0); };
  for (double low = -1;; low = std::exchange(high, std::min(widening() * high, 1.0))) {
    for_each_leaf(reader, phrase, tags, [&](const Leaf& leaf, CandidateTexts texts) {
      std::uint32_t last_row = ~0U;
      MatchReader(reader, phrase, 0)
          .read(draw_phrase(leaf, texts, rarest, low, high), [&](const CandidateMatch& at, auto found) {
            occurrences += found.size();
            if (!found.empty() && std::exchange(last_row, at.row) != at.row) ++articles;
            return true;
          });
    });
    if (high == 1) return {occurrences, articles};
    if (articles >= kEnoughArticles) break;
  }

  // The sample has about the same share of the phrase as of its rarest token, whose counts are known.
  const WordCounts sampled = count_token(reader, phrase[rarest], high, tags);
  const WordCounts all = count_token(reader, phrase[rarest], 1, tags);
  return {occurrences * all.count / sampled.count, articles * all.articles / sampled.articles, true};
}

bool occurs_within(const Reader& reader, const Phrase& phrase, const TagFilter& tags) {
  if (tags.passes_all()) return true;
  const auto has_its_tokens = [&](const Leaf& leaf) {
    std::vector<TermCursor> required = tags.cursors(leaf);
    for (const PhraseToken token : phrase) {
      std::optional<PostingCursor> list = leaf.cursor(token.word);
      if (!list) return false;
      required.emplace_back().words.push_back({*std::move(list), 1});
    }
    return has_row(required, [&](std::uint32_t row) { return leaf.is_live(row); });
  };
  return std::ranges::any_of(reader.corpus.leaves(), has_its_tokens) &&
         (phrase.size() == 1 ||
          sample_occurrences(reader, phrase, {.limit = 1, .tags = tags}, [](const Occurrence&) {}) > 0);
}

std::optional<std::vector<std::uint32_t>> words_within(const Reader& reader, const TagFilter& tags) {
  // These are read in a few milliseconds, and more text has enough of any word's neighbours.
  constexpr std::size_t kMostArticles = 4096;
  constexpr std::uint64_t kMostTokens = 1 << 17;
  const std::optional<std::vector<std::uint32_t>> articles = tags.articles(kMostArticles);
  if (!articles) return std::nullopt;
  std::uint64_t tokens = 0;
  for (const std::uint32_t article : *articles) tokens += reader.articles.length(ArticleId{article});
  if (tokens > kMostTokens) return std::nullopt;
  std::vector<std::uint32_t> words;
  for (const std::uint32_t article : *articles) {
    for (const Term term : reader.corpus.terms(reader.corpus.text_of(ArticleId{article})))
      words.push_back(raw(term.word));
  }
  sort_distinct(words);
  std::erase_if(words, [&](std::uint32_t word) { return !reader.vocabulary.has_vector(WordId{word}); });
  return words;
}

}  // namespace freshet
