#pragma once

#include "engine/flow/graph.hpp"
#include "engine/flow/inlet.hpp"
#include "engine/store/folder.hpp"

namespace freshet {

/// A store's folder, with a flow graph that writes to it.
struct OpenStore {
  /// `first_state` gives the state that the graph starts from, once the folder is locked.
  OpenStore(const std::filesystem::path& path, const Options& options,
            const std::function<SharedState(StoreFolder&, const Resources&)>& first_state)
      : resources(options),
        folder(path, resources.scratch_arrays()),
        graph(first_state(folder, resources), folder, resources, options.keep_basis),
        inlet(graph, resources) {}

  Resources resources;
  StoreFolder folder;
  FlowGraph graph;
  Inlet inlet;
};

}  // namespace freshet
