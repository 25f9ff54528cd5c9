#pragma once

#include <filesystem>
#include <span>

#include "engine/flow/resources.hpp"
#include "engine/store/folder.hpp"

namespace freshet {

/// Makes in `folder` the store that one ingest of all the inputs of `stores` would have made. Without `settle` it has
/// only rough views, which suits a store that will be merged again. It appears whole or not at all.
Snapshot merge_stores(const std::filesystem::path& folder, std::span<const std::filesystem::path> stores,
                      const Options& options, bool settle);

/// The settings that the store has in today's format.
Settings upgraded_settings(const State& state);

/// Rewrites the folder's store, whose last epoch is `old`, in today's format. One commit replaces all of its files.
SharedState upgrade_store(const SharedState& old, StoreFolder& folder, const Resources& resources);

}  // namespace freshet
