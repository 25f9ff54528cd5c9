#include "engine/views/operands.hpp"

#include "operators/article_vectors.hpp"
#include "operators/names.hpp"
#include "operators/tfidf.hpp"

namespace freshet {
namespace {

// More occurrences no longer change a word's vector, and in a large corpus they are most of the text.
constexpr std::uint64_t kEnoughOccurrences = 8192;

float capitalized_share(const Catalogue& catalogue, WordId word) {
  std::uint64_t capitalized = 0;
  for (const FormId form : catalogue.forms_of(word)) {
    if (letter_case(catalogue.forms().text(form)) != LetterCase::kSmall) capitalized += catalogue.form(form).count;
  }
  return static_cast<float>(capitalized) / static_cast<float>(catalogue.word(word).count);
}

// A rough vector lasts only until a load ends, and an article's opening gives its topic.
std::vector<Term> opening_terms(const Texts& texts, TextId text) {
  constexpr std::uint32_t kOpeningWords = 128;
  const auto [segment, row] = texts.locate(text);
  const Excerpt opening = texts.segments()[segment].segment->excerpt(row, 0, kOpeningWords - 1);
  FormDecoder decode;
  return count_distinct(texts.form_table().content_words(decode(opening.forms)));
}

}  // namespace

OwnedByteRows weighted_rows(const State& state, const Contexts& contexts, std::span<const std::uint32_t> words,
                            std::span<const float> slot_scales, std::uint64_t limit) {
  RowAccumulator row(state.settings.slots, state.settings.window, Weighting::kDamped);
  OwnedSparseMatrix weighted;
  OwnedByteRows rows;
  for (const std::uint32_t word : words) {
    const std::uint64_t count = state.catalogue.word(WordId{word}).count;
    contexts.accumulate(WordId{word}, row, {limit == kAllOccurrences ? count / kEnoughOccurrences + 1 : 1, limit});
    weighted.clear();
    row.take_positive_pmi(slot_scales, weighted);
    rows.append(weighted.view());
  }
  return rows;
}

OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words) {
  const BasisView basis = state.views.basis();
  return project(weighted_rows(state, Contexts(state.texts), words, basis.slot_scales).view(), basis);
}

void embed_texts(const State& state, std::span<const std::uint32_t> words, Matrix<const Half> vectors,
                 std::span<const TextId> texts, bool rough, const Parallel& parallel,
                 const std::function<void(std::size_t, std::span<const float>, float)>& take) {
  constexpr std::size_t kTextsPerTask = 64;
  constexpr std::uint64_t kLeastSkimmedTokens = 1'000'000;
  const bool skims = rough && state.totals.tokens >= kLeastSkimmedTokens;
  ArticleEmbedder embedder(vectors, state.totals.articles, rough ? state.totals.articles : state.settings.min_count);
  for (std::uint32_t row = 0; row < words.size(); ++row) {
    embedder.set_word(row, WordId{words[row]}, state.catalogue.word(WordId{words[row]}).articles);
  }
  parallel(texts.size(), kTextsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<float> unit(vectors.columns);
    for (std::size_t i = begin; i < end; ++i) {
      const float length =
          embedder.embed(skims ? opening_terms(state.texts, texts[i]) : state.texts.terms(texts[i]), unit);
      take(i, unit, length);
    }
  });
}

Precision word_precision(const State& state, std::size_t width, const WordEntry& word) {
  // With fewer occurrences, chance turns a vector much further than rounding does.
  constexpr std::uint64_t kRareCount = 64;
  const Precision coarsest = article_precision(state, width);
  return coarsest == Precision::kSixBits && word.count >= kRareCount ? Precision::kBytes : coarsest;
}

Precision article_precision(const State& state, std::size_t width) {
  // The errors of few components do not average out.
  constexpr std::size_t kLeastQuantizedWidth = 128;
  // From here on vectors can take more room than the text.
  constexpr std::uint64_t kManyArticles = 65'536;
  if (width < kLeastQuantizedWidth) return Precision::kHalves;
  return state.totals.articles < kManyArticles ? Precision::kBytes : Precision::kSixBits;
}

CorpusUse usage_of(const State& state, WordId word) {
  const std::uint64_t count = state.catalogue.word(word).count;
  const bool may_be_name = count >= state.settings.min_count && capitals_mark_names(state.lemmatizer().language());
  return {count, may_be_name ? capitalized_share(state.catalogue, word) : 0};
}

LexiconGraph lexicon_graph(const State& state, LexiconGraph::Vectors vectors) {
  const Catalogue& catalogue = state.catalogue;
  LexiconGraph graph({.lemma_of = [&](WordId word) { return catalogue.words().text(word); },
                      .find = [&](std::string_view lemma) { return catalogue.words().find(lemma); },
                      .usage_of = [&](WordId word) { return usage_of(state, word); }},
                     std::move(vectors));
  for (const AttachedLexicon& attached : state.lexicons) graph.add(attached.graph(), attached.weight);
  return graph;
}

ArticleGraph article_graph(const State& state, decltype(ArticleGraph::degree_of) degree_of) {
  ArticleGraph graph;
  graph.neighbours_of = [&](ArticleId article) { return state.links().neighbours(article); };
  graph.degree_of = std::move(degree_of);
  return graph;
}

}  // namespace freshet
