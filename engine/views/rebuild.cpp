#include "engine/views/rebuild.hpp"

#include "engine/lsm/changes.hpp"
#include "engine/lsm/table_builder.hpp"
#include "engine/substitution/llr_space.hpp"
#include "engine/views/article_graph.hpp"
#include "engine/views/embedder.hpp"
#include "engine/views/lexicon_graph.hpp"
#include "engine/views/solver.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

// A rough rebuild leaves a larger link graph alone.
constexpr std::uint64_t kMostRoughLinks = 20'000;

class Rebuild {
 public:
  Rebuild(const State& state, Effort effort, Workspace& workspace, const Parallel& parallel)
      : state_(state),
        effort_(effort),
        workspace_(workspace),
        parallel_(parallel),
        words_(fit_words(state, effort, workspace, parallel)),
        file_(workspace) {}

  Views run() && {
    // Writing takes one thread, so it goes beside work that takes the rest.
    in_parallel(
        parallel_, [&] { write_words(); }, [&] { embed_articles(); });
    write_articles();
    write_basis();
    if (state_.settings.preset == "pucci" && effort_ != Effort::kRough) write_llr_space();
    if (effort_ == Effort::kKeptBasis) {
      for (const ViewTable removed : {kWordNodes.removed, kArticleNodes.removed}) copy(removed);
    }
    const Freshness freshness{.basis = effort_ == Effort::kKeptBasis ? state_.views.freshness().basis : state_.epoch,
                              .rough = effort_ == Effort::kRough,
                              .settled = effort_ != Effort::kRough,
                              .tokens_then = state_.totals.tokens};
    return {{std::make_shared<const Layer>(file_.finish(), raw(ViewTable::kCount))}, freshness};
  }

 private:
  void write_words() {
    const NodeVectors& words = words_.vectors;
    words.write(file_, kWordNodes.observed, [&](std::size_t row) {
      return VectorHeader{state_.epoch, state_.catalogue.word(WordId{words.ids()[row]}).turnover};
    });
    write_space(kWordNodes, words, retrofit_words());
  }

  Retrofitted retrofit_words() const {
    const NodeVectors& words = words_.vectors;
    LexiconGraph graph(state_,
                       [&](std::uint32_t word) { return words.row_of(word) ? std::optional(0.0F) : std::nullopt; });
    std::vector<std::uint32_t> known;
    std::ranges::copy_if(words.ids(), std::back_inserter(known), [&](std::uint32_t word) { return graph.knows(word); });
    const NodeVectors observed(std::move(known), words.matrix().columns, workspace_);
    for (std::size_t row = 0; row < observed.ids().size(); ++row) {
      std::ranges::copy(words.matrix().row(*words.row_of(observed.ids()[row])), observed.matrix().row(row).begin());
    }
    return retrofit_all(observed, graph, graph.sweeps(), workspace_, parallel_);
  }

  void embed_articles() {
    constexpr std::size_t kArticlesPerTask = 64;
    std::vector<std::uint32_t> ids;
    std::vector<TextId> texts;
    state_.catalogue.for_each_record([&](ArticleId id, const Record& record) {
      if (!record.is_article()) return;
      ids.push_back(raw(id));
      texts.push_back(record.text);
    });
    const Matrix<const Half> words = words_.vectors.matrix().view();
    const ArticleEmbedder embedder(state_, words_.vectors.ids(), words);
    articles_ = NodeVectors(std::move(ids), words.columns, workspace_);
    parallel_(texts.size(), kArticlesPerTask, [&](std::size_t begin, std::size_t end) {
      const OwnedMatrix<float> vectors = embedder.embed(std::span(texts).subspan(begin, end - begin));
      for (std::size_t row = begin; row < end; ++row) scale(vectors.row(row - begin), 1, articles_.matrix().row(row));
    });
  }

  void write_articles() {
    articles_.write(file_, kArticleNodes.observed, [&](std::size_t) { return VectorHeader{state_.epoch}; });
    write_space(kArticleNodes, articles_, retrofit_articles());
  }

  Retrofitted retrofit_articles() const {
    if (state_.totals.links == 0 || (effort_ == Effort::kRough && state_.totals.links > kMostRoughLinks)) return {};
    ArticleGraph graph(state_.links(), [](std::uint32_t) { return 0.0F; });
    return retrofit_all(articles_, graph, ArticleGraph::kSweeps, workspace_, parallel_);
  }

  // All that follows from the observed vectors.
  void write_space(NodeKind kind, const NodeVectors& observed, const Retrofitted& retrofitted) {
    retrofitted.units.write(file_, kind.retrofitted, [&](std::size_t row) {
      const VectorHeader header{
          .epoch = state_.epoch, .length = retrofitted.lengths[row], .degree = retrofitted.degrees[row]};
      return header.degree > 0 ? std::optional(header) : std::nullopt;
    });
    const std::vector<float> centre = observed.mean();
    basis_parts_.put(raw(kind.centre), std::as_bytes(std::span(centre)));
    observed.write_sketches(file_, kind.observed, centre, {});
    observed.write_sketches(file_, kind.retrofitted, centre, retrofitted.units);
  }

  void write_llr_space() {
    TableBuilder table(file_, raw(ViewTable::kLlr), state_.totals.words);
    build_llr_space(state_, parallel_, [&](WordId word, Bytes row) { table.add(raw(word), row); });
    table.finish();
  }

  void write_basis() {
    const BasisView basis = words_.basis.view();
    const std::span components(basis.components.data, basis.components.rows * basis.components.columns);
    basis_parts_.put(raw(BasisPart::kSlotScales), std::as_bytes(basis.slot_scales));
    basis_parts_.put(raw(BasisPart::kComponents), std::as_bytes(components));
    basis_parts_.write(file_, raw(ViewTable::kBasis));
  }

  void copy(ViewTable table) {
    TableChanges entries;
    state_.views.table(table).scan([&](Key key, Bytes value) { entries.put(key, value); });
    entries.write(file_, raw(table));
  }

  const State& state_;
  Effort effort_;
  Workspace& workspace_;
  const Parallel& parallel_;
  FittedWords words_;
  NodeVectors articles_;
  FileWriter file_;
  TableChanges basis_parts_;
};

}  // namespace

Views rebuild_views(const State& state, Effort effort, Workspace& workspace, const Parallel& parallel) {
  return Rebuild(state, effort, workspace, parallel).run();
}

}  // namespace freshet
