#include "engine/views/rebuild.hpp"

#include <mutex>

#include "engine/lsm/changes.hpp"
#include "engine/lsm/table.hpp"
#include "engine/reader/reader.hpp"
#include "engine/views/llr_space.hpp"
#include "engine/views/operands.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/word_parts.hpp"

namespace freshet {
namespace {

struct Abandoned : std::exception {};

Parallel unless_abandoned(Parallel parallel, const std::stop_token& stop) {
  if (!stop.stop_possible()) return parallel;
  return [parallel = std::move(parallel), stop](std::size_t count, std::size_t grain, const RangeTask& task) {
    parallel(count, grain, [&](std::size_t begin, std::size_t end) {
      if (stop.stop_requested()) throw Abandoned();
      task(begin, end);
    });
  };
}

class Rebuild final : public ViewUpdate {
 public:
  Rebuild(const State& state, Effort effort, Workspace& workspace, Parallel parallel)
      : state_(state),
        effort_(effort),
        workspace_(workspace),
        parallel_(std::move(parallel)),
        file_(workspace),
        basis_parts_(workspace.memory()) {}

  std::uint64_t word_vectors() override { return attempt(&Rebuild::make_words); }
  std::uint64_t retrofit_words() override { return attempt(&Rebuild::pull_words); }
  std::uint64_t article_vectors() override { return attempt(&Rebuild::make_articles); }
  std::uint64_t retrofit_articles() override { return attempt(&Rebuild::pull_articles); }

  std::optional<Views> finish() override {
    if (given_up_) return std::nullopt;
    write_basis();
    rarities_.write(file_, raw(ViewTable::kRarities));
    if (effort_ == Effort::kKeptBasis) {
      write_removed(kWordNodes, words_.vectors);
      write_removed(kArticleNodes, articles_);
    }
    const Freshness freshness{.basis = effort_ == Effort::kKeptBasis ? state_.views.freshness().basis : state_.epoch,
                              .rough = effort_ == Effort::kRough,
                              .settled = effort_ != Effort::kRough,
                              .tokens_then = state_.totals.tokens};
    State rebuilt = state_;
    rebuilt.views = Views({std::make_shared<const Layer>(file_.finish(), raw(ViewTable::kCount))}, freshness);
    words_ = {};
    articles_ = {};
    try {
      return with_phrase_vectors(rebuilt, workspace_, parallel_);
    } catch (const Abandoned&) {
      return std::nullopt;
    }
  }

 private:
  std::uint64_t attempt(std::size_t (Rebuild::*step)()) {
    try {
      if (!given_up_) return (this->*step)();
    } catch (const Abandoned&) {
      given_up_ = true;
    }
    return 0;
  }

  std::size_t make_words() {
    words_ = fit_words(state_, effort_, workspace_, parallel_);
    if (state_.settings.preset == "pucci" && effort_ != Effort::kRough) write_llr_space(state_, parallel_, file_);
    return words_.vectors.size();
  }

  // Indexing the parts of words is one long task, so it starts first, and the other threads share the rest.
  std::size_t pull_words() {
    std::size_t pulled = 0;
    in_parallel(
        parallel_,
        [&] {
          if (effort_ != Effort::kRough) write_word_parts();
        },
        [&] { pulled = write_words(); });
    return pulled;
  }

  void write_word_parts() {
    const Vocabulary vocabulary(state_);
    const PartIndex parts = vocabulary.index_parts(0, vocabulary.form_bound());
    const std::lock_guard lock(file_mutex_);
    TableBuilder table(file_, raw(ViewTable::kWordParts), 1);
    table.add(0, std::as_bytes(parts.array()));
    table.finish();
  }

  std::size_t write_words() {
    const NodeVectors& words = words_.vectors;
    const auto row_of = [&](std::uint32_t word) { return words.matrix().view().row(*words.row_of(word)); };
    const LexiconGraph graph = Vectors(state_).lexicon_graph(
        {.degree_of = [&](std::uint32_t word) { return words.row_of(word) ? std::optional(0.0F) : std::nullopt; },
         .observed =
             [&](std::uint32_t word) {
               std::vector<float> vector(words.matrix().columns);
               add_scaled(row_of(word), 1, vector);
               return vector;
             },
         .dot_observed = [&](std::span<const float> other, std::uint32_t word) { return dot(other, row_of(word)); }});
    std::vector<std::uint32_t> known;
    std::ranges::copy_if(words.ids(), std::back_inserter(known), [&](std::uint32_t word) { return graph.knows(word); });
    const NodeVectors observed(std::move(known), words.matrix().columns, workspace_);
    for (std::size_t row = 0; row < observed.size(); ++row) {
      copy_items(row_of(observed.ids()[row]), observed.matrix().row(row).data());
    }
    const Retrofitted retrofitted = observed.retrofitted(graph, graph.sweeps(), workspace_, parallel_);
    const auto encoding_of = [&](std::uint32_t word) {
      const WordEntry entry = state_.catalogue.word(WordId{word});
      return VectorEncoding{{state_.epoch, static_cast<float>(entry.turnover)},
                            word_precision(state_, words.matrix().columns, entry)};
    };
    in_parallel(
        parallel_, [&] { write_space(kWordNodes, words, retrofitted, encoding_of); },
        [&] {
          rarities_ = Rarities::current(state_).table();
          if (effort_ != Effort::kRough) write_shortlisting_tables();
        });
    return observed.size();
  }

  void write_shortlisting_tables() {
    const Vocabulary vocabulary(state_);
    const SpellingIndex spellings(
        words_.vectors.ids(), [&](std::uint32_t word) { return vocabulary.lemma(WordId{word}); }, workspace_.memory());
    const auto& [words, trigrams, places] = spellings.arrays();
    const std::array arrays{std::as_bytes(words), std::as_bytes(trigrams), std::as_bytes(places)};
    const std::lock_guard lock(file_mutex_);
    TableBuilder table(file_, raw(ViewTable::kSpellings), arrays.size());
    for (Key part = 0; part < arrays.size(); ++part) table.add(part, arrays[part]);
    table.finish();
    std::exchange(words_.folded_rows, {}).write(file_, raw(ViewTable::kFoldedRows));
    std::exchange(words_.phrases, {}).write(state_, file_);
  }

  std::size_t make_articles() {
    std::vector<std::uint32_t> ids;
    std::pmr::vector<TextId> texts(workspace_.memory());
    ids.reserve(state_.totals.articles);
    texts.reserve(state_.totals.articles);
    state_.catalogue.for_each_record([&](ArticleId id, const Record& record) {
      if (!record.is_article()) return;
      ids.push_back(raw(id));
      texts.push_back(record.text);
    });
    const Matrix<const Half> words = words_.vectors.matrix().view();
    articles_ = NodeVectors(std::move(ids), words.columns, workspace_);
    tfidf_lengths_ = workspace_.scratch<float>(texts.size());
    embed_texts(state_, Rarities::current(state_), words_.vectors.ids(), words, texts, effort_ == Effort::kRough,
                parallel_, [&](std::size_t row, std::span<const float> unit, float length) {
                  scale(unit, 1, articles_.matrix().row(row));
                  tfidf_lengths_[row] = length;
                });
    return articles_.size();
  }

  std::size_t pull_articles() {
    const std::uint64_t links = state_.totals.links;
    const bool pulls = links > 0 && (effort_ != Effort::kRough || links <= kMostRoughLinks);
    const ArticleGraph graph = article_graph(state_, [](std::uint32_t) { return 0.0F; });
    write_space(kArticleNodes, articles_,
                pulls ? articles_.retrofitted(graph, ArticleGraph::kSweeps, workspace_, parallel_) : Retrofitted(),
                [&](std::uint32_t article) {
                  return VectorEncoding{{state_.epoch, tfidf_lengths_[*articles_.row_of(article)]},
                                        article_precision(state_, articles_.matrix().columns)};
                });
    return pulls ? articles_.size() : 0;
  }

  // The words' branch and the articles' take turns at the file.
  void write_space(NodeKind kind, const NodeVectors& observed, const Retrofitted& retrofitted,
                   const std::function<VectorEncoding(std::uint32_t id)>& encoding_of) {
    const std::lock_guard lock(file_mutex_);
    const std::vector<float> centre = observed.mean();
    basis_parts_.put(raw(kind.centre), std::as_bytes(std::span(centre)));
    observed.write(file_, kind.observed, [&](std::size_t row) { return encoding_of(observed.ids()[row]); });
    observed.write_sketches(file_, kind.observed, centre, {});
    if (std::ranges::none_of(retrofitted.outcomes, [](RetrofitOutcome outcome) { return outcome.degree > 0; })) return;
    retrofitted.units.write(file_, kind.retrofitted, [&](std::size_t row) -> std::optional<VectorEncoding> {
      const auto [length, degree] = retrofitted.outcomes[row];
      if (degree == 0) return std::nullopt;
      return VectorEncoding{{state_.epoch, degree, length}, encoding_of(retrofitted.units.ids()[row]).precision};
    });
    observed.write_sketches(file_, kind.retrofitted, centre, retrofitted.units);
  }

  void write_basis() {
    const BasisView basis = words_.basis.view();
    basis_parts_.put(raw(BasisPart::kSlotScales), std::as_bytes(basis.slot_scales));
    basis_parts_.put(raw(BasisPart::kComponentSteps), std::as_bytes(basis.components.steps));
    basis_parts_.put(raw(BasisPart::kVersion), object_bytes(kViewsVersion));
    basis_parts_.put(raw(BasisPart::kComponentCodes), std::as_bytes(basis.components.codes));
    basis_parts_.write(file_, raw(ViewTable::kBasis));
  }

  // Whatever has had a vector under this basis, and has none now.
  void write_removed(NodeKind kind, const NodeIndex& present) {
    TableChanges removed;
    const auto note = [&](std::uint32_t id, Epoch when) {
      if (!present.row_of(id)) removed.put(id, object_bytes(when));
    };
    const VectorSpace before = state_.views.space(kind);
    before.for_each_removed(note);
    before.for_each([&](std::uint32_t id, const StoredVector&) { note(id, state_.epoch); });
    removed.write(file_, raw(kind.removed));
  }

  const State& state_;
  Effort effort_;
  Workspace& workspace_;
  Parallel parallel_;
  std::atomic<bool> given_up_ = false;
  FittedWords words_;
  TableChanges rarities_;
  NodeVectors articles_;
  Scratch<float> tfidf_lengths_;  // By row of articles_.
  std::mutex file_mutex_;
  FileWriter file_;
  TableChanges basis_parts_;
};

}  // namespace

std::unique_ptr<ViewUpdate> rebuild_views(const State& state, Effort effort, Workspace& workspace, Parallel parallel,
                                          const std::stop_token& stop) {
  return std::make_unique<Rebuild>(state, effort, workspace, unless_abandoned(std::move(parallel), stop));
}

}  // namespace freshet
