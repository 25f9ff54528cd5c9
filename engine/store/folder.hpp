#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "engine/language/compile.hpp"
#include "engine/lsm/workspace.hpp"
#include "engine/store/state.hpp"

namespace freshet {

AttachedLexicon store_lexicon(const CompiledLexicon& lexicon, float weight, Workspace& workspace);

/// A store's folder, held by its one writer.
class StoreFolder {
 public:
  /// Gives the state of a new store its settings, language and lexicons.
  using Founder = std::function<void(State&, Workspace&)>;
  static Founder founder_for(const Options& options);

  /// Opens the store, or makes one if the folder is missing or empty. Throws StoreError at once if it has a writer.
  StoreFolder(const std::filesystem::path& folder, std::uint64_t scratch_memory, const Founder& found);

  Workspace& workspace() { return workspace_; }
  /// The epoch at which it was opened. Can be taken once.
  SharedState take_first_state() { return std::move(first_); }

 private:
  void lock(const std::filesystem::path& folder);
  void create(const Founder& found);

  std::optional<Descriptor> lock_;
  Workspace workspace_;
  SharedState first_;
};

}  // namespace freshet
