#pragma once

#include "engine/flow/inlet.hpp"

namespace freshet {

/// An open store with its flow graph.
struct EngineParts {
  EngineParts(const std::filesystem::path& path, const Options& options, const StoreFolder::Founder& found)
      : resources(options),
        folder(path, resources.scratch_arrays(), found),
        dataflow(folder, resources, options.keep_basis),
        inlet(dataflow, resources) {}

  SharedState published() { return dataflow.stages().committer().published(); }

  Resources resources;
  StoreFolder folder;
  Dataflow dataflow;
  Inlet inlet;
};

}  // namespace freshet
