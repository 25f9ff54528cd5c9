#pragma once

#include <filesystem>

#include "engine/store/state.hpp"

namespace freshet {

/// Of the manifest and all that it names. docs/store.md describes it.
inline constexpr unsigned kStoreFormat = 1;

std::filesystem::path manifest_in(const std::filesystem::path& folder);
/// Where the next manifest is written before it takes the place of the last.
std::filesystem::path next_manifest_in(const std::filesystem::path& folder);

/// Makes the state the store's last epoch, atomically and durably. Its files must be durable already.
void write_manifest(const State& state);

/// The store's last epoch. It shares what it can with `known`, an earlier one, and is that one if nothing has changed.
SharedState read_manifest(const std::filesystem::path& folder, const SharedState& known = nullptr);

}  // namespace freshet
