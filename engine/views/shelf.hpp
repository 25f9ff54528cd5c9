#pragma once

#include <mutex>
#include <vector>

#include "engine/lsm/workspace.hpp"
#include "operators/algebra/matrix.hpp"

namespace freshet {

/// Holds blocks of sparse rows within the workspace's bound on memory. Safe to use from any thread.
class Shelf {
 public:
  explicit Shelf(Workspace& workspace) : workspace_(&workspace) {}

  /// A copy that lasts as long as the shelf.
  SparseMatrix keep(const OwnedSparseMatrix& block);

 private:
  Workspace* workspace_;
  std::mutex mutex_;
  std::vector<Scratch<std::byte>> blocks_;
};

}  // namespace freshet
