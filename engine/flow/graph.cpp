//                            ┌► random_index ┐                 ┌► retrofit_words ──────────────────────┐
// parse ► tokenize ► admit ──┼► tfidf ───────┼► word_vectors ──┤                                       ├► commit
//                            └► link_graph ──┘                 └► article_vectors ► retrofit_articles ─┘
// ╰── many batches ───────╯  ╰── one epoch ──╯  ╰──────────────────── the epoch before ───────────────────────╯

#include "engine/flow/graph.hpp"

#include <optional>
#include <utility>

#include "engine/flow/nodes.hpp"
#include "engine/indexing/epoch.hpp"
#include "engine/views/scheduler.hpp"
#include "engine/workers.hpp"

namespace freshet {
namespace {

// The latest exact state, which the front of the graph reads while the next is made.
struct RecentState {
  SharedState state;
  SequenceNumber next{};  // The first batch that it lacks.
};

// Shows the views that they are free for the next epoch.
struct ViewsIdle {};

using Pass = std::reference_wrapper<ViewUpdate>;

template <class T>
Message<T> message(T value) {
  return std::make_shared<T>(std::move(value));
}

}  // namespace

class FlowGraph::Nodes {
 public:
  Nodes(const SharedState& first, Workspace& workspace, StoreFolder* folder, const Resources& resources,
        bool keep_basis)
      : admission(*first, resources.dictionary_caches(), workspace.memory()),
        scheduler(first, keep_basis, workspace, std::bind_front(&Nodes::on_workers_until_failure, this)),
        workspace_(workspace),
        committer(first, folder, commit, [this] {
          batches_in_front.release();
          bytes_in_flight.release();
        }) {
    tokenize.follows(parse);
    in_order.follows(tokenize);
    admit.follows(in_order);

    compare.follows(admit);
    random_index.follows(compare);
    tfidf.follows(compare);
    link_graph.follows(compare);
    apply.follows(random_index, tfidf, link_graph);
    flow::make_edge(compare, apply.port<3>());

    schedule.follows(apply);
    word_vectors.follows(schedule);
    retrofit_words.follows(word_vectors);
    article_vectors.follows(word_vectors);
    retrofit_articles.follows(article_vectors);
    commit.follows(retrofit_words, retrofit_articles);
    flow::make_edge(commit, word_vectors.port<0>());  // An epoch may need another pass.

    State exact = *first;
    exact.views = {};  // They would keep their files' space in use long after they were replaced.
    hand_back(std::make_shared<const State>(std::move(exact)), {});
    schedule.port<1>().try_put(message(ViewsIdle()));
  }

  Admission admission;
  ViewScheduler scheduler;
  Gauge batches_in_front;
  Gauge bytes_in_flight;  // And one for each batch, so that none in flight means no batches.

 private:
  // A rebuild of the views is long, and nobody would take its result.
  void on_workers_until_failure(std::size_t count, std::size_t grain, const RangeTask& task) const {
    on_workers(count, grain, [&](std::size_t begin, std::size_t end) {
      committer.throw_if_failed();
      task(begin, end);
    });
  }

  // Lets the next epoch into the branches.
  void hand_back(const SharedState& state, SequenceNumber next) {
    RecentState replaced{state, next};  // It is freed outside the lock.
    std::unique_lock lock(recent_mutex_);
    std::swap(recent_, replaced);
    lock.unlock();
    compare.port<1>().try_put(message(state));
  }

  RecentState recent() const {
    const std::lock_guard lock(recent_mutex_);
    return recent_;
  }

  // A provisional epoch is kept from the views, and its delta goes with the next.
  std::optional<ExactEpoch> pass_on(ExactEpoch epoch) {
    hand_back(epoch.state, after(epoch.extent.last));
    unpublished_.append(epoch.delta);
    if (epoch.extent.provisional) {
      retire(epoch.extent);
      return std::nullopt;
    }
    epoch.delta = std::exchange(unpublished_, {});
    ++word_vectors.backlog;
    return epoch;
  }

  // An epoch goes through the views as often as it needs: a settle follows a refresh, and a backlog takes several.
  std::optional<Pass> next_pass() {
    if (ViewUpdate* pass = scheduler.next_pass()) return *pass;
    committer.offer(scheduler.end(), after(in_views_.last));
    retire(in_views_);
    schedule.port<1>().try_put(message(ViewsIdle()));
    return std::nullopt;
  }

  void retire(const EpochExtent& epoch) {
    bytes_in_flight.add(-static_cast<std::int64_t>(epoch.bytes + epoch.batches));
  }

  static std::function<std::optional<Pass>(Pass&)> step(Meter& meter, std::uint64_t (ViewUpdate::*method)()) {
    return [&meter, method](Pass pass) {
      meter.items += std::invoke(method, pass);
      return pass;
    };
  }

  Workspace& workspace_;
  mutable std::mutex recent_mutex_;
  RecentState recent_;
  Delta unpublished_;
  EpochExtent in_views_;

 public:
  Graph graph{committer};

  // clang-format off
  Node<ParsedBatch(SourceBatch)> parse{graph, {"parse", "records", /*parallel=*/true}, [this](SourceBatch& source) {
    ParsedBatch batch{std::move(source.header)};
    if (const auto entries = std::exchange(source.parse, {})) batch.entries = entries();
    parse.items += batch.entries.size();
    return batch;
  }};

  Node<TokenizedBatch(ParsedBatch)> tokenize{graph, {"tokenize", "tokens", /*parallel=*/true}, [this](ParsedBatch& in) {
    TokenizedBatch batch = tokenize_batch(std::move(in), *recent().state, workspace_.memory());
    tokenize.items += batch.tokens;
    ++admit.backlog;
    return batch;
  }};

  Sequencer<TokenizedBatch> in_order{graph};

  Node<AdmittedEpoch(TokenizedBatch)> admit{graph, {"admit", "records"}, [this](TokenizedBatch& batch) {
    --admit.backlog;
    admit.items += batch.entries.size();
    const auto [state, next] = recent();
    std::optional<AdmittedEpoch> epoch = admission.admit_batch(std::move(batch), *state, next);
    batches_in_front.add(-1);
    if (epoch) ++random_index.backlog;
    return epoch;
  }};

  Node<EpochChanges(AdmittedEpoch, SharedState)> compare{graph, {}, [this](AdmittedEpoch& epoch, SharedState& before) {
    --random_index.backlog;
    // Its time goes on inverting the texts, which tfidf needs too.
    std::optional<EpochChanges> changes;
    random_index.measure([&] { changes.emplace(std::move(epoch), std::move(before), on_workers); });
    return changes;
  }};

  Node<IndexChanges(EpochChanges)> random_index{graph, {"random_index", "tokens"}, [this](const EpochChanges& epoch) {
    IndexChanges changes = index_epoch(epoch, workspace_);
    random_index.items += changes.tokens;
    return changes;
  }};

  Node<CountChanges(EpochChanges)> tfidf{graph, {"tfidf", "counts"}, [this](const EpochChanges& epoch) {
    CountChanges changes = count_epoch(epoch, workspace_);
    tfidf.items += changes.words.size();
    return changes;
  }};

  Node<LinkChanges(EpochChanges)> link_graph{graph, {"link_graph", "records"}, [this](const EpochChanges& epoch) {
    link_graph.items += epoch.replacements.size();
    return link_epoch(epoch, workspace_);
  }};

  Node<ExactEpoch(IndexChanges, CountChanges, LinkChanges, EpochChanges)> apply{graph, {},
      [this](IndexChanges& index, CountChanges& counts, LinkChanges& links, EpochChanges& changes) {
    ExactEpoch epoch;
    commit.measure([&] {
      epoch = apply_epoch(std::move(changes), std::move(index), std::move(counts), std::move(links), workspace_,
                          on_workers);
    });
    return pass_on(std::move(epoch));
  }};

  Node<Pass(ExactEpoch, ViewsIdle)> schedule{graph, {}, [this](ExactEpoch& epoch, ViewsIdle /*idle*/) {
    --word_vectors.backlog;
    in_views_ = epoch.extent;
    const auto& [end, stop] = in_views_.boundary;
    scheduler.begin(*std::exchange(epoch.state, {}), std::move(epoch.delta), end, stop);
    return next_pass();
  }};

  Node<Pass(Pass)> word_vectors{graph, {"word_vectors", "vectors"}, step(word_vectors, &ViewUpdate::word_vectors)};
  Node<Pass(Pass)> retrofit_words{graph, {"retrofit_words", "vectors"},
                                  step(retrofit_words, &ViewUpdate::retrofit_words)};
  Node<Pass(Pass)> article_vectors{graph, {"article_vectors", "vectors"},
                                   step(article_vectors, &ViewUpdate::article_vectors)};
  Node<Pass(Pass)> retrofit_articles{graph, {"retrofit_articles", "vectors"},
                                     step(retrofit_articles, &ViewUpdate::retrofit_articles)};

  Node<Pass(Pass, Pass)> commit{graph, {"commit", "epochs"}, [this](Pass /*words*/, Pass /*articles*/) {
    // What came before a settle is published while it runs.
    if (const SharedState early = scheduler.end_pass()) committer.offer(early, in_views_.last);
    return next_pass();
  }};
  // clang-format on

  flow::function_node<std::function<void()>> tasks{graph, flow::unlimited, [](const auto& task) { task(); }};
  Committer committer;
};

// The callers' threads block, so they take no part in the arena.
struct FlowGraph::Threads {
  tbb::task_arena arena;
  std::vector<std::jthread> threads;
};

FlowGraph::FlowGraph(const SharedState& first, Workspace& workspace, StoreFolder* folder, const Resources& resources,
                     bool keep_basis)
    : most_in_front_(resources.batches_in_front()),
      threads_(new Threads{{static_cast<int>(resources.threads), resources.threads}}) {
  // A graph runs in the arena in which it was made.
  threads_->arena.execute([&] { nodes_ = std::make_unique<Nodes>(first, workspace, folder, resources, keep_basis); });
  while (threads_->threads.size() < resources.threads) threads_->threads.push_back(arena_thread(threads_->arena));
}

FlowGraph::~FlowGraph() { halt(); }

void FlowGraph::halt() {
  nodes_->committer.halt();
  threads_->threads.clear();
  nodes_->graph.wait_for_all();
  nodes_->scheduler.halt();
}

void FlowGraph::send(SourceBatch batch, std::uint64_t most_bytes) {
  nodes_->batches_in_front.wait_until_below(most_in_front_);
  nodes_->bytes_in_flight.wait_until_below(most_bytes);
  nodes_->batches_in_front.add(1);
  nodes_->bytes_in_flight.add(static_cast<std::int64_t>(batch.header.bytes + 1));
  nodes_->parse.try_put(message(std::move(batch)));
}

void FlowGraph::drain() { nodes_->bytes_in_flight.wait_until_below(1); }
void FlowGraph::enqueue(const std::function<void()>& task) { nodes_->tasks.try_put(task); }
Committer& FlowGraph::committer() { return nodes_->committer; }
const Admission& FlowGraph::admission() const { return nodes_->admission; }
bool FlowGraph::has_work() const { return nodes_->scheduler.has_work(); }

EngineStatistics FlowGraph::statistics() const {
  const auto& [stored, replaced, unchanged, outdated, removed] = nodes_->admission.verdicts();
  return {nodes_->tokenize.items, stored, unchanged, outdated, removed, nodes_->graph.statistics(), replaced};
}

}  // namespace freshet
