#include "engine/store/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "engine/lsm/file_writer.hpp"
#include "engine/store/manifest.hpp"
#include "freshet/errors.hpp"

namespace freshet {
namespace {

namespace fs = std::filesystem;

// Until its first manifest takes that file's place, the next manifest marks a folder as a store in the making.
void found_in(const fs::path& folder, const StoreFolder::Founder& found) {
  const Descriptor mark(next_manifest_in(folder), O_WRONLY | O_CREAT);
  Workspace workspace(folder, 0);
  workspace.resume({});
  State state;
  state.folder = folder;
  found(state, workspace);
  workspace.sync(state.files());
  write_manifest(state);
}

}  // namespace

AttachedLexicon store_lexicon(const CompiledLexicon& lexicon, float weight, Workspace& workspace) {
  FileWriter file(workspace);
  file.add_section(0, lexicon.graph);
  file.add_section(1, lexicon.senses);
  return {lexicon.name, weight, file.finish()};
}

StoreFolder::Founder StoreFolder::founder_for(const Options& options) {
  return [options](State& state, Workspace& workspace) {
    auto [settings, compiled_language] = make_settings(options);
    state.settings = std::move(settings);
    FileWriter file(workspace);
    file.add_section(0, compiled_language);
    state.language = file.finish();
    if (state.settings.language == "en") {
      state.lexicons.push_back(store_lexicon(built_in_wordnet(state.lemmatizer()), 1, workspace));
    }
  };
}

StoreFolder::StoreFolder(const fs::path& folder, std::uint64_t scratch_memory, const Founder& found) try
    : workspace_((fs::absolute(folder) / "").parent_path(), scratch_memory) {
  if (!fs::exists(folder)) {
    create(found);
  } else {
    lock(folder);
    if (!fs::exists(manifest_in(folder))) {
      if (!fs::is_empty(folder) && !fs::exists(next_manifest_in(folder))) {
        throw StoreError(fmt::format("{} is neither empty nor a store: {} is missing", folder.string(),
                                     manifest_in(folder).string()));
      }
      found_in(folder, found);
    }
  }
  first_ = read_manifest(workspace_.folder());
  workspace_.resume(first_->files());
} catch (const fs::filesystem_error& error) {
  throw StoreError(fmt::format("cannot use {}: {}", error.path1().string(), error.code().message()));
}

void StoreFolder::lock(const fs::path& folder) {
  if (!lock_.emplace(folder, O_RDONLY | O_DIRECTORY).try_lock()) {
    throw StoreError(
        fmt::format("{} is locked by another writer; a store has one at a time", workspace_.folder().string()));
  }
}

// A store is made beside its place and moved there, so that whatever happens the folder is a whole store or absent.
void StoreFolder::create(const Founder& found) {
  const fs::path& folder = workspace_.folder();
  const fs::path draft = folder.parent_path() / ("." + folder.filename().string() + ".freshet-draft");
  fs::create_directories(draft);
  lock(draft);
  try {
    found_in(draft, found);
    fs::rename(draft, folder);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  Descriptor(folder.parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace freshet
