#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/flow/resources.hpp"
#include "engine/flow/stages.hpp"
#include "engine/store/folder.hpp"

namespace freshet {

/// The flow graph, with the threads that run it.
class Dataflow {
 public:
  /// The folder must outlive it.
  Dataflow(StoreFolder& folder, const Resources& resources, bool keep_basis);
  /// Drops what is not published.
  ~Dataflow();

  /// Waits while the front is full or `most_bytes` are in flight. One caller at a time, with tickets from 0.
  void send(SharedBatch batch, std::uint64_t most_bytes);
  /// Waits for all that was sent, whose last batch must have a Closing.
  void drain();

  Stages& stages();
  void enqueue(std::function<void()> task);

 private:
  class Graph;
  std::unique_ptr<Graph> graph_;
};

}  // namespace freshet
