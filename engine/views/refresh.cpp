#include "engine/views/refresh.hpp"

#include "engine/views/article_graph.hpp"
#include "engine/views/embedder.hpp"
#include "engine/views/lexicon_graph.hpp"
#include "engine/views/projection.hpp"
#include "engine/views/vector_edits.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

using Queue = Backlog::Queue;

// A word is projected again once one in this many of its occurrences has changed.
constexpr std::uint64_t kTurnoverDivisor = 50;
// How far a retrofitted vector may lag, in units of length: a cosine of 0.9998. A new lexicon gets closer.
constexpr float kTolerance = 0.02F;
constexpr float kLexiconTolerance = 0.002F;
// As far as a vector can jump when a neighbour comes or goes.
constexpr float kJump = 1;

struct Budget {
  std::size_t words;
  std::size_t edges;
};
constexpr Budget kPromptBudget{1024, 32'768};
constexpr Budget kThoroughBudget{65'536, 4'000'000};

class Refresh {
 public:
  Refresh(const State& state, const Delta& delta, Pace pace, Backlog& backlog, const Parallel& parallel)
      : state_(state),
        delta_(delta),
        backlog_(backlog),
        parallel_(parallel),
        budget_(pace == Pace::kPrompt ? kPromptBudget : kThoroughBudget),
        hasty_(delta.bulk && state.views.freshness().rough),
        words_(state.views, kWordNodes, state.epoch),
        articles_(state.views, kArticleNodes, state.epoch) {}

  LayerChanges<ViewTable> run() && {
    const std::vector<std::uint32_t> dropped = review_words();
    const std::vector<Projected> projected = hasty_ ? std::vector<Projected>() : project_due_words();
    const std::vector<std::uint32_t> embedded = embed_articles();
    if (hasty_) {
      for (const std::uint32_t article : embedded) articles_.drop_retrofitted(article);
    } else {
      in_parallel(
          parallel_, [&] { retrofit_words(dropped, projected); }, [&] { retrofit_articles(embedded); });
    }
    LayerChanges<ViewTable> changes;
    words_.write(changes);
    articles_.write(changes);
    return changes;
  }

 private:
  struct Projected {
    std::uint32_t word;
    bool is_new;
  };

  bool is_frequent(const WordEntry& entry) const { return entry.count >= state_.settings.min_count; }

  // Queues the words that are due, and returns those that lose their vector.
  std::vector<std::uint32_t> review_words() {
    std::vector<std::uint32_t> dropped;
    for (const WordId word : delta_.words) {
      const auto vector = words_.observed(raw(word));
      if (!vector && hasty_) continue;
      const WordEntry entry = state_.catalogue.word(word);
      if (vector && !is_frequent(entry)) {
        words_.remove(raw(word));
        dropped.push_back(raw(word));
      }
      const bool is_due = !vector || entry.turnover - vector->header.turnover > entry.count / kTurnoverDivisor;
      if (is_frequent(entry) && is_due && !hasty_) backlog_[Queue::kProjectWords].add(raw(word));
    }
    return dropped;
  }

  std::vector<Projected> project_due_words() {
    Worklist& queue = backlog_[Queue::kProjectWords];
    std::vector<std::uint32_t> due;
    while (due.size() < budget_.words && !queue.queue().empty()) {
      const std::uint32_t word = queue.take();
      if (is_frequent(state_.catalogue.word(WordId{word}))) due.push_back(word);
    }
    constexpr std::size_t kWordsPerTask = 32;
    std::vector<Blob> vectors(due.size());
    parallel_(due.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end) {
      const OwnedMatrix<float> block = project_words(state_, std::span(due).subspan(begin, end - begin));
      for (std::size_t i = begin; i < end; ++i) {
        vectors[i] =
            encode_vector({state_.epoch, state_.catalogue.word(WordId{due[i]}).turnover}, block.row(i - begin));
      }
    });
    std::vector<Projected> projected;
    for (std::size_t i = 0; i < due.size(); ++i) {
      projected.push_back({due[i], !words_.has(due[i])});
      words_.set_observed(due[i], std::move(vectors[i]));
    }
    return projected;
  }

  // Returns those that are still articles.
  std::vector<std::uint32_t> embed_articles() {
    std::vector<std::uint32_t> articles;
    std::vector<TextId> texts;
    for (const ArticleId article : delta_.articles) {
      if (const auto record = state_.catalogue.record(article); record && record->is_article()) {
        articles.push_back(raw(article));
        texts.push_back(record->text);
      } else if (articles_.has(raw(article))) {
        articles_.remove(raw(article));
      }
    }
    const std::vector<std::uint32_t> words = words_with_vectors(texts);
    OwnedMatrix<Half> matrix(words.size(), words_.width());
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::ranges::copy(words_.observed(words[i])->unit, matrix.row(i).begin());
    }
    const ArticleEmbedder embedder(state_, words, matrix.view());

    constexpr std::size_t kArticlesPerTask = 64;
    std::vector<Blob> vectors(texts.size());
    parallel_(texts.size(), kArticlesPerTask, [&](std::size_t begin, std::size_t end) {
      const OwnedMatrix<float> block = embedder.embed(std::span(texts).subspan(begin, end - begin));
      for (std::size_t i = begin; i < end; ++i) vectors[i] = encode_vector({state_.epoch}, block.row(i - begin));
    });
    for (std::size_t i = 0; i < articles.size(); ++i) articles_.set_observed(articles[i], std::move(vectors[i]));
    return articles;
  }

  // At least those of the texts: all, if the texts are longer than that list.
  std::vector<std::uint32_t> words_with_vectors(std::span<const TextId> texts) const {
    std::vector<std::uint32_t> words;
    if (delta_.tokens > 2 * state_.views.table(ViewTable::kWords).size_bound()) {
      words = words_.nodes();
    } else {
      for (const TextId text : texts) {
        for_each_term(state_.texts.encoded_terms(text), [&](Term term) { words.push_back(raw(term.word)); });
      }
    }
    sort_distinct(words);
    std::erase_if(words, [&](std::uint32_t word) { return !words_.has(word); });
    return words;
  }

  void retrofit_words(std::span<const std::uint32_t> dropped, std::span<const Projected> projected) {
    Worklist& queue = backlog_[Queue::kRetrofitWords];
    for (const AttachedLexicon& attached : delta_.lexicons) queue_words_of(attached.graph(), queue);
    if (dropped.empty() && projected.empty() && queue.queue().empty()) return;
    const LexiconGraph graph(state_, [&](std::uint32_t word) {
      return words_.has(word) ? std::optional(words_.degree(word)) : std::nullopt;
    });
    const bool for_lexicon = !delta_.lexicons.empty();
    IncrementalRetrofit retrofit(graph, words_, queue, for_lexicon ? kLexiconTolerance : kTolerance);
    for (const std::uint32_t word : dropped) retrofit.disturb(word, kJump);
    for (const auto& [word, is_new] : projected) {
      // A word that nothing pulls on has moved already, by a distance that update() cannot see.
      if (is_new || words_.degree(word) == 0) retrofit.disturb(word, kJump);
      retrofit.update(word);
    }
    retrofit.relax(for_lexicon ? ~std::size_t{0} : budget_.edges);
  }

  void queue_words_of(const Lexicon& lexicon, Worklist& queue) const {
    for (std::uint32_t node = 0; node < lexicon.size(); ++node) {
      const auto word = state_.catalogue.words().find(lexicon.lemma(node));
      if (word && words_.has(raw(*word))) queue.add(raw(*word));
    }
  }

  void retrofit_articles(std::span<const std::uint32_t> embedded) {
    if (state_.totals.links == 0 && state_.views.table(ViewTable::kRetrofittedArticles).size_bound() == 0) return;
    Worklist& queue = backlog_[Queue::kRetrofitArticles];
    const ArticleGraph graph(state_.links(), [&](std::uint32_t article) { return articles_.degree(article); });
    IncrementalRetrofit retrofit(graph, articles_, queue, kTolerance);
    for (const ArticleId article : delta_.relinked) {
      queue.raise(raw(article), kJump * graph.sensitivity(raw(article)), kTolerance);
    }
    std::size_t read = 0;
    for (const std::uint32_t article : embedded) {
      if (read < budget_.edges) {
        read += retrofit.update(article);
      } else {
        articles_.drop_retrofitted(article);
        queue.add(article);
      }
    }
    retrofit.relax(budget_.edges - std::min(read, budget_.edges));
  }

  const State& state_;
  const Delta& delta_;
  Backlog& backlog_;
  const Parallel& parallel_;
  Budget budget_;
  // Rough views in the middle of a load will be rebuilt, so they get only what keeps them whole.
  bool hasty_;
  VectorEdits words_;
  VectorEdits articles_;
};

}  // namespace

Views refresh_views(const State& state, const Delta& delta, Pace pace, Backlog& backlog, Workspace& workspace,
                    const Parallel& parallel) {
  LayerChanges<ViewTable> changes = Refresh(state, delta, pace, backlog, parallel).run();
  backlog.save(changes[ViewTable::kBacklog]);
  Freshness freshness = state.views.freshness();
  freshness.settled = freshness.settled && !delta.concerns_views();
  freshness.tokens_changed += delta.tokens;
  freshness.backlog = backlog.size();
  return {changes.apply(state.views.layers(), workspace), freshness};
}

}  // namespace freshet
