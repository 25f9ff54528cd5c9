#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/lsm/workspace.hpp"
#include "engine/store/views.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// How one vector is stored.
struct VectorEncoding {
  VectorHeader header;
  Precision precision;
};

struct Retrofitted;

/// The vectors of many words or articles, while a rebuild makes them.
class NodeVectors : public NodeIndex {
 public:
  NodeVectors() = default;
  /// The ids are in order, and the vectors start as zeros.
  NodeVectors(std::vector<std::uint32_t> ids, std::size_t width, Workspace& workspace);

  /// Of the same nodes.
  NodeVectors zeros(Workspace& workspace) const;

  Matrix<Half> matrix() const { return {values_.data(), size(), width_}; }

  std::vector<float> mean() const;

  Retrofitted retrofitted(const RetrofitGraph& graph, std::size_t sweeps, Workspace& workspace,
                          const Parallel& parallel) const;

  /// A row without an encoding is left out.
  void write(FileWriter& file, ViewTable table,
             const std::function<std::optional<VectorEncoding>(std::size_t row)>& encoding_of) const;
  /// The sketches that go with a table: for each id, of its vector in `preferred` or else here.
  void write_sketches(FileWriter& file, ViewTable table, std::span<const float> centre,
                      const NodeVectors& preferred) const;

 private:
  std::size_t width_ = 0;
  Scratch<Half> values_;
};

/// What retrofitting makes of some vectors, row for row.
struct Retrofitted {
  NodeVectors units;
  Scratch<RetrofitOutcome> outcomes;
};

/// For an arena that stays within the workspace's bound on memory.
Arena::Source scratch_of(Workspace& workspace);

}  // namespace freshet
