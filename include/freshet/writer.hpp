#pragma once

#include <filesystem>
#include <memory>

#include "freshet/article.hpp"
#include "freshet/errors.hpp"
#include "freshet/options.hpp"
#include "freshet/snapshot.hpp"

namespace freshet {

class Engine;

/// Changes a store. A store has one Writer at a time, and any number of readers in any process.
///
/// Every method may be called from any thread. Changes apply in the order of the calls, and are published by
/// themselves within about a second. After a StoreError the Writer is spent, and the store is at its last epoch.
class Writer {
 public:
  /// Opens the store in `folder`, or makes one if the folder is missing or empty.
  explicit Writer(const std::filesystem::path& folder, const Options& options = {});
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  /// Publishes what is waiting, but cannot report a failure: call publish() or settle() first.
  ~Writer();

  /// Adds, replaces or deletes a record. Blocks while the engine is behind. Throws InputError, and changes nothing, if
  /// the record has no key, is not UTF-8 or is past a limit.
  void put(Article article);

  /// Retracts a record and leaves no tombstone. Throws NotFound if there is none.
  void remove(const ArticleName& name);

  /// Returns once all earlier changes are durable and visible.
  Snapshot publish();

  /// As publish(), with every view recomputed from the counts.
  Snapshot settle();

  /// The last published epoch. Does not wait.
  Snapshot snapshot() const;

 private:
  friend class Engine;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace freshet
