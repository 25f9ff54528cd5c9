#pragma once

#include <memory>

#include "engine/flow/engine.hpp"
#include "freshet/snapshot.hpp"

namespace freshet::server {

/// Where a server gets its epochs. Any thread may ask.
class ServedStore {
 public:
  /// A store that this process writes.
  static std::unique_ptr<ServedStore> written_by(Engine& engine);
  /// A store that another process may be writing.
  static std::unique_ptr<ServedStore> following(Snapshot snapshot);

  virtual ~ServedStore() = default;

  /// The last published epoch.
  virtual Snapshot snapshot() = 0;
  /// Null unless this process is the writer.
  virtual Engine* engine() = 0;
};

}  // namespace freshet::server
