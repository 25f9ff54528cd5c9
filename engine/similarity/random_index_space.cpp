// The space ri, of the classic random-index rows.

#include <algorithm>
#include <cmath>
#include <mutex>

#include "engine/reader/classic_rows.hpp"
#include "engine/reader/concordance.hpp"
#include "engine/similarity/word_model.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

// In a store of more content words than this, a frequent word's row is summed from about so many of its occurrences.
constexpr std::uint64_t kMostTokensForWholeRows = 128 << 20;
constexpr std::uint64_t kEnoughOccurrences = 8192;

class RandomIndexModel final : public WordModel {
 public:
  RandomIndexModel(const Reader& reader, bool exact)
      : reader_(reader),
        occurrences_(exact || reader.vocabulary.tokens() <= kMostTokensForWholeRows ? ClassicRows::kWholeRow
                                                                                    : kEnoughOccurrences) {}

  std::vector<float> vector(std::span<const Term> terms) const override {
    ClassicRows rows(reader_);
    return reader_.vectors.sum(terms, reader_.settings.slots,
                               [&](WordId word) { return rows.of(word, occurrences_).values; });
  }

  std::vector<Match> nearest(std::span<const float> query, std::span<const Term> terms,
                             const Search& search) const override {
    constexpr std::uint64_t kMostScannedTokens = 400'000;
    // In a larger store the folded rows are from larger samples, and each finalist costs more.
    const std::size_t spare = occurrences_ == ClassicRows::kWholeRow ? 16 : 4;
    // Without terms, as in an analogy, a shortlist misses more. So the scan serves for as long as it is affordable.
    const std::uint64_t most_scanned = terms.empty() ? kMostTokensForWholeRows : kMostScannedTokens;
    if (search.exact || reader_.vocabulary.tokens() <= most_scanned) return scan(query, search);
    Top finalists(search.count + spare, reader_.vocabulary.order());
    const std::vector<std::uint32_t> frequent = offer_frequent_words(query, search, finalists);
    std::vector<Term> seeds(terms.begin(), terms.end());
    if (terms.empty()) {
      for (const Match match : Top(finalists).take()) seeds.push_back({WordId{match.id}, 1});
    }
    if (seeds.empty()) return scan(query, search);
    offer_rarer_words(query, seeds, search, frequent, finalists);
    Top top(search.count, reader_.vocabulary.order());
    offer_by_rows(query, std::move(finalists).take(), occurrences_, top);
    return std::move(top).take();
  }

 private:
  // Scores the frequent words by their folded rows. Returns all the words that have such a row, in order.
  std::vector<std::uint32_t> offer_frequent_words(std::span<const float> query, const Search& search, Top& top) const {
    const std::vector<float> folded = fold_row(query);
    std::vector<std::uint32_t> words;
    reader_.vectors.for_each_folded_row([&](WordId word, const StoredVector& row) {
      const Match match{words.emplace_back(raw(word)), row.header.measure * dot(folded, row.unit)};
      if (match.score >= top.bar() && reader_.vocabulary.has_vector(word) && search.accepts(match.id)) top.offer(match);
    });
    return words;
  }

  // Scores the rarer words that are near in `dense`. The commoner a word, the less noise its row has, and the nearer it
  // can be.
  void offer_rarer_words(std::span<const float> query, std::span<const Term> terms, const Search& search,
                         std::span<const std::uint32_t> frequent, Top& top) const {
    constexpr std::size_t kDenseNeighbors = 1500;
    constexpr float kCosinePerLogCount = 0.03F;
    // Views without folded rows leave the frequent words to this too.
    const std::size_t summed_rows = frequent.empty() ? 160 : 80;
    const std::uint64_t occurrences = frequent.empty() ? 1200 : 600;
    const auto accepts = [&](std::uint32_t id) {
      return !std::ranges::binary_search(frequent, id) && search.accepts(id);
    };
    const Search wide{.count = search.count + kDenseNeighbors, .accepts = accepts, .rough = true};
    Top likely(search.count + summed_rows, reader_.vocabulary.order());
    for (const auto [word, cosine] : reader_.vectors.nearest(WordSpace::kDense, likely_direction(terms), wide)) {
      const std::uint64_t count = std::min(reader_.vocabulary.count(WordId{word}), occurrences);
      likely.offer({word, cosine + kCosinePerLogCount * std::log(static_cast<float>(count))});
    }
    offer_by_rows(query, std::move(likely).take(), occurrences, top);
  }

  // In `dense`, halfway from the terms to the mean of the words around them, which is what their rows sum.
  std::vector<float> likely_direction(std::span<const Term> terms) const {
    constexpr std::size_t kLines = 200;
    const VectorSpace dense = reader_.vectors.words(WordSpace::kDense);
    std::vector<float> around(reader_.vectors.width());
    for (const Term term : terms) {
      const Concordance lines(reader_, {{term.word}}, kLines / terms.size() + 1);
      for (std::uint32_t line = 0; line < lines.size(); ++line) {
        for (const WordId word : lines.line(line).words) {
          if (const auto stored = dense.find(raw(word))) add_scaled(stored->unit, 1, around);
        }
      }
    }
    normalize(around);
    return blend(reader_.vectors.of_terms(WordSpace::kDense, terms), around, 0.5F);
  }

  void offer_by_rows(std::span<const float> query, std::vector<Match> words, std::uint64_t occurrences,
                     Top& top) const {
    reader_.parallel(words.size(), words.size() / 32 + 1, [&](std::size_t begin, std::size_t end) {
      ClassicRows rows(reader_);
      for (Match& word : std::span(words).subspan(begin, end - begin)) {
        const ClassicRow& row = rows.of(WordId{word.id}, occurrences);
        word.score = std::clamp(dot(query, row.values) * row.inverse_signal(), -1.0F, 1.0F);
      }
    });
    for (const Match word : words) top.offer(word);
  }

  // A row is linear, so one pass over the texts gives the query's product with every row.
  std::vector<Match> scan(std::span<const float> query, const Search& search) const {
    constexpr std::size_t kParts = 8;  // Each has sums for all words.
    const auto lengths = ClassicRows(reader_).lengths();
    const std::span<const Match> words = lengths->words;
    std::vector<double> products(words.size());
    std::mutex mutex;
    reader_.parallel(reader_.corpus.size(), reader_.corpus.size() / kParts + 1,
                     [&](std::size_t begin, std::size_t end) {
                       const std::vector<double> by_word = products_in(query, begin, end);
                       const std::lock_guard lock(mutex);
                       for (std::size_t i = 0; i < words.size(); ++i) products[i] += by_word[words[i].id];
                     });
    Top top(search.count, reader_.vocabulary.order());
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Match match{words[i].id, std::clamp(static_cast<float>(products[i]) * words[i].score, -1.0F, 1.0F)};
      if (match.score >= top.bar() && search.accepts(match.id)) top.offer(match);
    }
    return std::move(top).take();
  }

  // For each word, the query's product with what the texts [begin, end) add to its row.
  std::vector<double> products_in(std::span<const float> query, std::size_t begin, std::size_t end) const {
    const FormTable& table = reader_.corpus.form_table();
    RowProducts products_of(query, reader_.settings.window);
    FormDecoder decode;
    std::vector<Context> contexts;
    std::vector<double> sums(reader_.vocabulary.id_bound());
    for (auto text = static_cast<std::uint32_t>(begin); text < end; ++text) {
      reader_.check_stop();
      const Leaf& leaf = reader_.corpus.leaf_of(text);
      if (!leaf.is_live(text - leaf.first())) continue;
      const std::span<const FormId> forms = decode(reader_.corpus.encoded(text));
      const std::vector<WordId> words = table.content_words(forms);
      contexts.resize(words.size());
      table.read_contexts(forms, contexts);
      const std::span<const float> products = products_of.of(contexts);
      for (std::size_t i = 0; i < products.size(); ++i) sums[raw(words[i])] += products[i];
    }
    return sums;
  }

  const Reader& reader_;
  std::uint64_t occurrences_;
};

}  // namespace

std::unique_ptr<WordModel> random_index_model(const Reader& reader, bool exact) {
  return std::make_unique<RandomIndexModel>(reader, exact);
}

}  // namespace freshet
