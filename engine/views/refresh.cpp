#include "engine/views/refresh.hpp"

#include "engine/reader/vectors.hpp"
#include "engine/views/node_vectors.hpp"
#include "engine/views/operands.hpp"
#include "engine/views/vector_edits.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

using Queue = Backlog::Queue;

// Of a key in ViewTable::kBacklog, below its queue.
constexpr unsigned kPlaceBits = 56;

// A word is projected again once its vector is stale. A frequent word is costly to sum and slow
// to move, so it waits for nearly a fifth, which as a rule a rebuild forestalls.
float due_turnover(std::uint64_t count) {
  constexpr std::uint64_t kFrequent = 500;
  return static_cast<float>(std::max(count / kStaleOneIn, (std::max(count, kFrequent) - kFrequent) / 5));
}

// How far a retrofitted vector may lag, in units of length: a cosine of 0.9998. A new lexicon gets closer.
constexpr float kTolerance = 0.02F;
constexpr float kLexiconTolerance = 0.002F;
// A lexicon with more of the store's words is solved for all words at once, which is many times as fast for each.
constexpr std::size_t kMostIncrementalWords = 4096;
// As far as a vector can jump when a neighbour comes or goes.
constexpr float kJump = 1;

struct Budget {
  std::size_t words;
  std::uint64_t occurrences;  // Of those words.
  std::size_t edges;
};

Budget budget_for(Pace pace, const Delta& delta) {
  constexpr std::uint64_t kOccurrencesPerToken = 8;
  if (pace == Pace::kThorough) return {16'384, kAllOccurrences, 4'000'000};
  return {1024, 16'384 + kOccurrencesPerToken * delta.tokens, 32'768};
}

class Refresh final : public ViewUpdate {
 public:
  Refresh(const State& state, Delta delta, Pace pace, Backlog& backlog, Workspace& workspace, const Parallel& parallel)
      : state_(state),
        delta_(std::move(delta)),
        backlog_(backlog),
        workspace_(workspace),
        parallel_(parallel),
        budget_(budget_for(pace, delta_)),
        hasty_(delta_.bulk && state.views.freshness().rough),
        words_(state.views, kWordNodes, state.epoch),
        articles_(state.views, kArticleNodes, state.epoch) {}

  std::uint64_t word_vectors() override {
    review_words();
    if (!hasty_) project_due_words();
    return projected_.size();
  }

  std::uint64_t retrofit_words() override {
    if (hasty_) return 0;
    Worklist& queue = backlog_[Queue::kRetrofitWords];
    for (const AttachedLexicon& attached : delta_.lexicons) queue_words_of(attached.graph(), queue);
    if (dropped_.empty() && projected_.empty() && queue.queue().empty()) return 0;
    const auto degree_of = [&](std::uint32_t word) {
      return words_.has(word) ? std::optional(words_.degree(word)) : std::nullopt;
    };
    const auto observed = [&](std::uint32_t word) { return words_.observed(word)->floats(words_.width()); };
    const auto dot_observed = [&](std::span<const float> other, std::uint32_t word) {
      return dot(other, words_.observed(word)->unit);
    };
    const LexiconGraph graph = Vectors(state_).lexicon_graph({degree_of, observed, dot_observed});
    const bool for_lexicon = !delta_.lexicons.empty();
    if (for_lexicon && queue.queue().size() > kMostIncrementalWords) return retrofit_all_words(graph, queue);
    IncrementalRetrofit retrofit(graph, words_, queue, for_lexicon ? kLexiconTolerance : kTolerance);
    for (const std::uint32_t word : dropped_) retrofit.disturb(word, kJump);
    for (const auto& [word, is_new] : projected_) {
      // A word that nothing pulls on has moved already, by a distance that update() cannot see.
      if (is_new || words_.degree(word) == 0) retrofit.disturb(word, kJump);
      retrofit.update(word);
    }
    retrofit.relax(for_lexicon ? ~std::size_t{0} : budget_.edges);
    return retrofit.updates();
  }

  std::uint64_t article_vectors() override {
    std::vector<TextId> texts;
    for (const ArticleId article : delta_.articles) {
      if (const auto record = state_.catalogue.record(article); record && record->is_article()) {
        embedded_.push_back(raw(article));
        texts.push_back(record->text);
      } else if (articles_.has(raw(article))) {
        articles_.remove(raw(article));
      }
    }
    const std::vector<std::uint32_t> words = words_with_vectors(texts);
    OwnedMatrix<Half> matrix(words.size(), words_.width());
    for (std::size_t i = 0; i < words.size(); ++i) {
      scale(words_.observed(words[i])->floats(words_.width()), 1, matrix.row(i));
    }
    std::vector<Blob> vectors(texts.size());
    embed_texts(state_, Rarities::fixed(state_), words, matrix.view(), texts, state_.views.freshness().rough, parallel_,
                [&](std::size_t i, std::span<const float> unit, float length) {
                  encode_vector({state_.epoch, length}, unit, article_precision(state_, unit.size()), vectors[i]);
                });
    for (std::size_t i = 0; i < embedded_.size(); ++i) articles_.set_observed(embedded_[i], std::move(vectors[i]));
    return embedded_.size();
  }

  std::uint64_t retrofit_articles() override {
    if (hasty_ || (state_.views.freshness().rough && state_.totals.links > kMostRoughLinks)) {
      for (const std::uint32_t article : embedded_) articles_.drop_retrofitted(article);
      return 0;
    }
    if (state_.totals.links == 0 && state_.views.table(ViewTable::kRetrofittedArticles).size_bound() == 0) return 0;
    Worklist& queue = backlog_[Queue::kRetrofitArticles];
    const ArticleGraph graph = article_graph(state_, [&](std::uint32_t article) { return articles_.degree(article); });
    IncrementalRetrofit retrofit(graph, articles_, queue, kTolerance);
    for (const ArticleId article : delta_.relinked) {
      queue.raise(raw(article), kJump * graph.sensitivity(raw(article)), kTolerance);
    }
    std::size_t read = 0;
    for (const std::uint32_t article : embedded_) {
      if (read < budget_.edges) {
        read += retrofit.update(article);
      } else {
        articles_.drop_retrofitted(article);
        queue.add(article);
      }
    }
    retrofit.relax(budget_.edges - std::min(read, budget_.edges));
    return retrofit.updates();
  }

  std::optional<Views> finish() override {
    LayerChanges<ViewTable> changes(workspace_.memory());
    words_.write(changes);
    articles_.write(changes);
    for (const WordId word : new_words_) changes[ViewTable::kNewWords].put(raw(word));
    backlog_.save(changes[ViewTable::kBacklog]);
    Freshness freshness = state_.views.freshness();
    freshness.settled = freshness.settled && !delta_.concerns_views();
    freshness.tokens_changed += delta_.tokens;
    freshness.backlog = backlog_.size();
    return Views(changes.apply(state_.views.layers(), workspace_), freshness);
  }

 private:
  struct Projected {
    std::uint32_t word;
    bool is_new;
  };

  bool is_frequent(const WordEntry& entry) const { return entry.count >= state_.settings.min_count; }

  // Queues the words that are due, and drops those that have become too rare.
  void review_words() {
    for (const WordId word : delta_.words) {
      const auto vector = words_.observed(raw(word));
      if (!vector && hasty_) continue;
      const WordEntry entry = state_.catalogue.word(word);
      if (vector && !is_frequent(entry)) {
        words_.remove(raw(word));
        dropped_.push_back(raw(word));
      }
      if (!vector && is_frequent(entry)) new_words_.push_back(word);
      const bool is_due =
          !vector || static_cast<float>(entry.turnover) - vector->header.measure > due_turnover(entry.count);
      if (is_frequent(entry) && is_due && !hasty_) backlog_[Queue::kProjectWords].add(raw(word));
    }
  }

  void project_due_words() {
    Worklist& queue = backlog_[Queue::kProjectWords];
    std::vector<std::uint32_t> due;
    std::uint64_t occurrences = 0;
    while (due.size() < budget_.words && occurrences < budget_.occurrences && !queue.queue().empty()) {
      const std::uint32_t word = queue.take();
      const WordEntry entry = state_.catalogue.word(WordId{word});
      if (is_frequent(entry)) due.push_back(word);
      occurrences += entry.count;
    }
    constexpr std::size_t kWordsPerTask = 32;
    std::vector<Blob> vectors(due.size());
    parallel_(due.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end) {
      const OwnedMatrix<float> block = project_words(state_, std::span(due).subspan(begin, end - begin));
      for (std::size_t i = begin; i < end; ++i) {
        const WordEntry entry = state_.catalogue.word(WordId{due[i]});
        encode_vector({state_.epoch, static_cast<float>(entry.turnover)}, block.row(i - begin),
                      word_precision(state_, block.columns(), entry), vectors[i]);
      }
    });
    for (std::size_t i = 0; i < due.size(); ++i) {
      projected_.push_back({due[i], !words_.has(due[i])});
      words_.set_observed(due[i], std::move(vectors[i]));
    }
  }

  // At least those of the texts: all, if the texts are longer than that list.
  std::vector<std::uint32_t> words_with_vectors(std::span<const TextId> texts) const {
    std::vector<std::uint32_t> words;
    if (delta_.tokens > 2 * state_.views.table(ViewTable::kWords).size_bound()) {
      words = words_.nodes();
    } else {
      for (const TextId text : texts) {
        for (const Term term : state_.texts.terms(text)) words.push_back(raw(term.word));
      }
    }
    sort_distinct(words);
    std::erase_if(words, [&](std::uint32_t word) { return !words_.has(word); });
    return words;
  }

  // Retrofits every word that a lexicon has or had, as a rebuild does, which leaves none in the queue.
  std::size_t retrofit_all_words(const LexiconGraph& graph, Worklist& queue) {
    while (!queue.queue().empty()) queue.take();
    std::vector<std::uint32_t> ids = words_.nodes();
    sort_distinct(ids);
    std::erase_if(ids,
                  [&](std::uint32_t id) { return !words_.has(id) || (!graph.knows(id) && words_.degree(id) == 0); });
    const NodeVectors observed(ids, words_.width(), workspace_);
    for (std::size_t row = 0; row < ids.size(); ++row) {
      scale(words_.observed(ids[row])->floats(words_.width()), 1, observed.matrix().row(row));
    }
    const auto [units, outcomes] = observed.retrofitted(graph, graph.sweeps(), workspace_, parallel_);
    std::vector<float> vector(words_.width());
    for (std::size_t row = 0; row < ids.size(); ++row) {
      scale(units.matrix().view().row(row), outcomes[row].length, vector);
      words_.set_current(ids[row], vector, outcomes[row].degree);
    }
    return ids.size();
  }

  void queue_words_of(const Lexicon& lexicon, Worklist& queue) const {
    for (std::uint32_t node = 0; node < lexicon.size(); ++node) {
      const auto word = state_.catalogue.words().find(lexicon.lemma(node));
      if (word && words_.has(raw(*word))) queue.add(raw(*word));
    }
  }

  const State& state_;
  Delta delta_;
  Backlog& backlog_;
  Workspace& workspace_;
  const Parallel& parallel_;
  Budget budget_;
  // Rough views in the middle of a load will be rebuilt, so they get only what keeps them whole.
  bool hasty_;
  VectorEdits words_;
  VectorEdits articles_;
  std::vector<WordId> new_words_;
  std::vector<std::uint32_t> dropped_;
  std::vector<Projected> projected_;
  std::vector<std::uint32_t> embedded_;
};

}  // namespace

Backlog::Backlog(const Views& views) {
  for (std::size_t i = 0; i < queues_.size(); ++i) queues_[i].base = Key{i} << kPlaceBits;
  views.table(ViewTable::kBacklog).scan([&](Key place, Bytes node) {
    SavedQueue& queue = queues_.at(place >> kPlaceBits);
    if (queue.saved_end++ == 0) queue.base = place;
    queue.nodes.add(object_of<std::uint32_t>(node));
  });
}

std::uint64_t Backlog::size() const {
  std::uint64_t total = 0;
  for (const SavedQueue& queue : queues_) total += queue.nodes.queue().size();
  return total;
}

void Backlog::save(TableChanges& table) {
  for (auto& [nodes, base, saved_begin, saved_end] : queues_) {
    const std::uint64_t begin = nodes.taken();
    const std::uint64_t end = begin + nodes.queue().size();
    for (std::uint64_t place = saved_begin; place < std::min(begin, saved_end); ++place) table.erase(base + place);
    for (std::uint64_t place = std::max(begin, saved_end); place < end; ++place) {
      table.put(base + place, object_bytes(nodes.queue()[place - begin]));
    }
    saved_begin = begin;
    saved_end = end;
  }
}

std::unique_ptr<ViewUpdate> refresh_views(const State& state, Delta delta, Pace pace, Backlog& backlog,
                                          Workspace& workspace, const Parallel& parallel) {
  return std::make_unique<Refresh>(state, std::move(delta), pace, backlog, workspace, parallel);
}

}  // namespace freshet
