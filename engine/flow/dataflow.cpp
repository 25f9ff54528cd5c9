// parse → tokenise → admit → index → collect → record → views → commit
// ╰─── parallel ──╯  serial parallel ╰─────── serial, each beside the others ──────╯

#include "engine/flow/dataflow.hpp"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>
#include <utility>

#include "engine/flow/gauge.hpp"
#include "engine/workers.hpp"

namespace freshet {
namespace {

namespace flow = tbb::flow;

using SharedDraft = std::shared_ptr<Draft>;
using SharedRecorded = std::shared_ptr<Recorded>;
using BatchNode = flow::function_node<SharedBatch, SharedBatch>;
// A serial function_node may pass on its results out of order. This passes each on before it takes the next message.
template <class In, class Out>
using OrderedNode = flow::multifunction_node<In, std::tuple<Out>>;

// The serial stages go first, since all else ends up waiting for them.
constexpr flow::node_priority_t kUrgent = 1;

std::size_t place_of(const SharedBatch& batch) { return raw(batch->ticket); }

}  // namespace

class Dataflow::Graph {
 public:
  Graph(StoreFolder& folder, const Resources& resources, bool keep_basis)
      : stages(folder.take_first_state(), folder.workspace(), resources, keep_basis, on_workers),
        // The callers' threads block, so they take no part, and every thread of the arena is a worker.
        parallelism_(tbb::global_control::max_allowed_parallelism,
                     std::max<std::size_t>(resources.threads, tbb::info::default_concurrency()) + 1),
        arena_(static_cast<int>(resources.threads), 0),
        most_in_front_(resources.batches_in_front()) {
    arena_.execute([&] { nodes_.emplace(*this); });
  }

  ~Graph() {
    stages.abandon();
    nodes_->graph.wait_for_all();
  }

  void send(SharedBatch batch, std::uint64_t most_bytes) {
    batches_in_front_.wait_until_below(most_in_front_);
    bytes_in_flight.wait_until_below(most_bytes);
    batches_in_front_.raise(1);
    bytes_in_flight.raise(weight_of(*batch));
    stages.expect_batch();
    nodes_->graph.reserve_wait();
    enqueue([this, batch = std::move(batch)] {
      nodes_->parse.try_put(batch);
      nodes_->graph.release_wait();
    });
  }

  void enqueue(std::function<void()> task) { arena_.enqueue(std::move(task)); }

  Stages stages;
  Gauge bytes_in_flight;

 private:
  struct Nodes {
    explicit Nodes(Graph& owner)
        : parse(graph, flow::unlimited, owner.body<&Stages::parse>()),
          tokenize(graph, flow::unlimited, owner.body<&Stages::tokenize>()),
          admit(graph, flow::serial, owner.body<&Stages::admit>(), kUrgent),
          index(graph, flow::unlimited, owner.body<&Stages::index>()),
          collect(graph, flow::serial, [&](const SharedBatch& in, auto& out) { owner.collect(in, get<0>(out)); }),
          record(
              graph, flow::serial, [&](const SharedDraft& in, auto& out) { owner.record(*in, get<0>(out)); }, kUrgent),
          views(
              graph, flow::serial, [&](const SharedRecorded& in) { owner.make_views(*in); }, kUrgent) {
      make_edge(parse, tokenize);
      make_edge(tokenize, before_admit);
      make_edge(before_admit, admit);
      make_edge(admit, index);
      make_edge(index, before_collect);
      make_edge(before_collect, collect);
      make_edge(flow::output_port<0>(collect), record);
      make_edge(flow::output_port<0>(record), views);
    }

    flow::graph graph;
    BatchNode parse;
    BatchNode tokenize;
    flow::sequencer_node<SharedBatch> before_admit{graph, &place_of};
    BatchNode admit;
    BatchNode index;
    flow::sequencer_node<SharedBatch> before_collect{graph, &place_of};
    OrderedNode<SharedBatch, SharedDraft> collect;
    OrderedNode<SharedDraft, SharedRecorded> record;
    flow::function_node<SharedRecorded> views;
  };

  // An empty batch counts too, so that no bytes in flight means no batches.
  static std::uint64_t weight_of(const Batch& batch) { return batch.parcel.bytes + 1; }

  template <void (Stages::*kStage)(Batch&)>
  std::function<SharedBatch(const SharedBatch&)> body() {
    return [this](const SharedBatch& batch) {
      (stages.*kStage)(*batch);
      return batch;
    };
  }

  void collect(const SharedBatch& batch, auto& next) {
    const bool closes = batch->closing != Closing::kNone;
    draft_.bytes += weight_of(*batch);
    draft_.batches.push_back(batch);
    batches_in_front_.lower(1);
    if (!closes) return;
    stages.expect_draft();
    next.try_put(std::make_shared<Draft>(std::exchange(draft_, {})));
  }

  void record(Draft& draft, auto& next) {
    std::optional<Recorded> recorded = stages.record(draft);
    draft.batches.clear();
    if (!recorded) return bytes_in_flight.lower(draft.bytes);
    next.try_put(std::make_shared<Recorded>(std::move(*recorded)));
  }

  void make_views(Recorded& recorded) {
    stages.make_views(recorded);
    bytes_in_flight.lower(recorded.bytes);
  }

  tbb::global_control parallelism_;
  tbb::task_arena arena_;
  std::uint64_t most_in_front_;
  Gauge batches_in_front_;
  Draft draft_;
  std::optional<Nodes> nodes_;  // Made inside the arena, which ties the graph to it.
};

Dataflow::Dataflow(StoreFolder& folder, const Resources& resources, bool keep_basis)
    : graph_(std::make_unique<Graph>(folder, resources, keep_basis)) {}

Dataflow::~Dataflow() = default;

void Dataflow::send(SharedBatch batch, std::uint64_t most_bytes) { graph_->send(std::move(batch), most_bytes); }
void Dataflow::drain() { graph_->bytes_in_flight.wait_until_below(1); }
Stages& Dataflow::stages() { return graph_->stages; }
void Dataflow::enqueue(std::function<void()> task) { graph_->enqueue(std::move(task)); }

}  // namespace freshet
