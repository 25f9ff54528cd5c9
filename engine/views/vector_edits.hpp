#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>
#include <vector>

#include "engine/lsm/changes.hpp"
#include "engine/store/views.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// The vectors of words or of articles, with what one epoch does to them.
class VectorEdits final : public RetrofitVectors {
 public:
  /// The views must outlive it.
  VectorEdits(const Views& views, NodeKind kind, Epoch epoch);

  /// Lasts until that vector is next set.
  std::optional<StoredVector> observed(std::uint32_t node) const { return observed_.find(node); }
  /// The last Pulls::degree, or 0.
  float degree(std::uint32_t node) const;
  /// Those that have or had a vector, in no order and perhaps twice.
  std::vector<std::uint32_t> nodes() const;

  void set_observed(std::uint32_t node, Blob vector) { observed_.edits[node] = std::move(vector); }
  /// Leaves the node at its observed vector, which must be of this epoch.
  void drop_retrofitted(std::uint32_t node);
  void remove(std::uint32_t node);

  std::size_t width() const override { return width_; }
  bool has(std::uint32_t node) const override { return observed(node).has_value(); }
  void add_observed(std::uint32_t node, float weight, std::span<float> sum) const override;
  void add_current(std::uint32_t node, float weight, std::span<float> sum) const override;
  void set_current(std::uint32_t node, std::span<const float> vector, float degree) override;
  float rounding(std::uint32_t node) const override;

  void write(LayerChanges<ViewTable>& changes) const;

 private:
  struct EditedTable {
    std::optional<StoredVector> find(std::uint32_t node) const;

    TableStack stored;
    boost::unordered_flat_map<std::uint32_t, Blob> edits;  // Empty for an erasure.
  };

  std::optional<StoredVector> current(std::uint32_t node) const;
  void write_retrofitted(TableChanges& table) const;
  void write_sketches(LayerChanges<ViewTable>& changes) const;

  const Views* views_;
  NodeKind kind_;
  Epoch epoch_;
  std::size_t width_;
  EditedTable observed_;
  EditedTable retrofitted_;  // Its edits are Halves until they are written, so that updates can converge.
};

}  // namespace freshet
