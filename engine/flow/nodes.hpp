// What graph.cpp builds with: threads, nodes that cannot cancel the graph, and edges that can be read back.
#pragma once

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "engine/flow/commit.hpp"
#include "engine/flow/meter.hpp"

namespace freshet {

namespace flow = tbb::flow;

/// A thread that runs an arena's tasks, by waiting in it for one that never comes. oneTBB's own pool is one thread
/// short of the cores, since it counts on the caller, and only a setting of the whole process would enlarge it.
inline std::jthread arena_thread(tbb::task_arena& arena) {
  return std::jthread([&arena](const std::stop_token& stop) {
    arena.execute([&] {
      // From oneTBB 2022 a deferred task must not outlive the arena in which it was made, as a caller's own may end.
      tbb::task_group group;
      tbb::task_handle awaited = group.defer([] {});
      const std::stop_callback release(stop, [&] { awaited = {}; });
      group.wait();
    });
  });
}

/// oneTBB copies what it passes on.
template <class T>
using Message = std::shared_ptr<T>;

/// A node with its statistics and the nodes that feed it. One without a name only joins or sorts messages.
struct MeteredNode : Meter {
  using Meter::Meter;

  /// The named stages that feed it.
  std::vector<std::string> after() const {
    std::vector<std::string> names;
    for (const MeteredNode* feeder : feeders) {
      const std::string name = feeder->read().name;
      std::ranges::copy(name.empty() ? feeder->after() : std::vector{name}, std::back_inserter(names));
    }
    return names;
  }

  std::vector<const MeteredNode*> feeders;
};

/// A flow graph that can list its stages and their edges.
struct Graph : flow::graph {
  explicit Graph(Committer& failures) : committer(failures) {}

  /// In the order in which the stages were made.
  std::vector<StageStatistics> statistics() const {
    std::vector<StageStatistics> stages;
    for (const flow::graph_node& each : *this) {
      const auto* node = dynamic_cast<const MeteredNode*>(&each);
      if (node != nullptr && !node->read().name.empty()) stages.emplace_back(node->read()).after = node->after();
    }
    return stages;
  }

  Committer& committer;
};

struct NodeOptions {
  const char* name = "";
  const char* unit = "";
  bool parallel = false;
};

/// What a node takes: its one message, or a tuple of one from each of its ports.
template <class... In>
using NodeInput = std::conditional_t<sizeof...(In) == 1, std::tuple_element_t<0, std::tuple<Message<In>...>>,
                                     std::tuple<Message<In>...>>;

/// Hands a node one message of each In, as soon as it has them all. oneTBB's join_node does that in a task with no
/// priority, which waits for as long as there is input to parse.
template <class... In>
class Join {
 public:
  Join(Graph& graph, flow::receiver<std::tuple<Message<In>...>>& node) : Join(graph, node, kPorts) {}

  template <std::size_t kPort>
  auto& port() {
    return *std::get<kPort>(ports_);
  }

 private:
  // It runs on the sender's thread.
  template <class T>
  using Port = flow::function_node<Message<T>, flow::continue_msg, flow::lightweight>;
  static constexpr std::index_sequence_for<In...> kPorts{};

  template <std::size_t... kPort>
  Join(Graph& graph, flow::receiver<std::tuple<Message<In>...>>& node, std::index_sequence<kPort...> /*ports*/)
      : node_(node),
        ports_(std::make_unique<Port<In>>(graph, flow::unlimited, [this, &graph](const Message<In>& message) noexcept {
          receive(message, std::get<kPort>(waiting_), graph.committer);
          return flow::continue_msg();
        })...) {}

  template <class T>
  void receive(const T& message, std::deque<T>& queue, Committer& committer) try {
    const std::lock_guard lock(mutex_);
    queue.push_back(message);
    const auto pass_on = [&](auto&... queues) {
      if ((queues.empty() || ...)) return;
      node_.try_put({queues.front()...});
      (queues.pop_front(), ...);
    };
    std::apply(pass_on, waiting_);
  } catch (...) {
    committer.fail(std::current_exception());
  }

  flow::receiver<std::tuple<Message<In>...>>& node_;
  std::mutex mutex_;
  std::tuple<std::deque<Message<In>>...> waiting_;
  std::tuple<std::unique_ptr<Port<In>>...> ports_;
};

template <class Signature>
class Node;

/// Makes an Out, or nothing, of one message of each In. A serial node keeps order, which oneTBB's function_node does
/// not, and goes before the parallel ones, since all else ends up waiting for it. An exception would cancel the graph,
/// so it goes to the committer, and after that every node drops its messages.
template <class Out, class... In>
class Node<Out(In...)> : public MeteredNode,
                         public flow::multifunction_node<NodeInput<In...>, std::tuple<Message<Out>>> {
  using Input = NodeInput<In...>;
  static constexpr bool kJoins = sizeof...(In) > 1;

 public:
  Node(Graph& graph, NodeOptions options, std::function<std::optional<Out>(In&...)> body)
      : MeteredNode(options.name, options.unit),
        flow::multifunction_node<Input, std::tuple<Message<Out>>>(
            graph, options.parallel ? flow::unlimited : flow::serial,
            [this, &graph](const Input& input, auto& /*ports*/) { run(input, graph.committer); },
            options.parallel ? flow::no_priority : 1),
        body_(std::move(body)) {
    if constexpr (kJoins) join_.emplace(graph, *this);
  }

  /// Feeds each of its first ports from one node.
  template <class... From>
  void follows(From&... from) {
    [&]<std::size_t... kPort>(std::index_sequence<kPort...>) { (flow::make_edge(from, port<kPort>()), ...); }
    (std::index_sequence_for<From...>());
    feeders = {&from...};
  }

  template <std::size_t kPort>
  auto& port() {
    if constexpr (kJoins) {
      return join_->template port<kPort>();
    } else {
      return static_cast<flow::receiver<Input>&>(*this);
    }
  }

 private:
  void run(const Input& input, Committer& committer) try {
    if (committer.failed()) return;
    std::optional<Out> out;
    measure([&] { out = std::apply([&](const auto&... message) { return body_(*message...); }, std::tuple(input)); });
    if (out) flow::output_port<0>(*this).try_put(std::make_shared<Out>(std::move(*out)));
  } catch (...) {
    committer.fail(std::current_exception());
  }

  std::function<std::optional<Out>(In&...)> body_;
  std::optional<Join<In...>> join_;
};

/// Puts batches back in the order of their sequence numbers.
template <class Batch>
struct Sequencer : MeteredNode, flow::sequencer_node<Message<Batch>> {
  explicit Sequencer(Graph& graph)
      : MeteredNode("", ""), flow::sequencer_node<Message<Batch>>(graph, [](const auto& batch) {
          return raw(batch->header.sequence);
        }) {}

  template <class From>
  void follows(From& from) {
    flow::make_edge(from, *this);
    feeders = {&from};
  }
};

}  // namespace freshet
