#include "engine/views/vector_edits.hpp"

#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {

VectorEdits::VectorEdits(const Views& views, NodeKind kind, Epoch epoch)
    : views_(&views),
      kind_(kind),
      epoch_(epoch),
      width_(views.width()),
      observed_{views.table(kind.observed)},
      retrofitted_{views.table(kind.retrofitted)} {}

float VectorEdits::degree(std::uint32_t node) const {
  const auto vector = retrofitted_.find(node);
  return vector ? vector->header.measure : 0;
}

std::vector<std::uint32_t> VectorEdits::nodes() const {
  std::vector<std::uint32_t> all;
  observed_.stored.scan([&](Key node, Bytes) { all.push_back(static_cast<std::uint32_t>(node)); });
  for (const auto& [node, value] : observed_.edits) all.push_back(node);
  return all;
}

void VectorEdits::drop_retrofitted(std::uint32_t node) {
  if (retrofitted_.find(node)) retrofitted_.edits[node] = {};
}

void VectorEdits::remove(std::uint32_t node) {
  observed_.edits[node] = {};
  drop_retrofitted(node);
}

void VectorEdits::add_observed(std::uint32_t node, float weight, std::span<float> sum) const {
  add_scaled(observed(node).value().unit, weight, sum);
}

void VectorEdits::add_current(std::uint32_t node, float weight, std::span<float> sum) const {
  const auto vector = retrofitted_.find(node);
  if (!vector) return add_observed(node, weight, sum);
  add_scaled(vector->unit, weight * vector->header.length, sum);
}

void VectorEdits::set_current(std::uint32_t node, std::span<const float> vector, float degree) {
  if (degree == 0 && !retrofitted_.find(node)) return;
  encode_vector({epoch_, degree, std::sqrt(dot(vector, vector))}, vector, Precision::kHalves, retrofitted_.edits[node]);
}

float VectorEdits::rounding(std::uint32_t node) const {
  const auto vector = retrofitted_.find(node);
  return vector ? vector->header.length * rounding_of(vector->unit) : 0;
}

void VectorEdits::write(LayerChanges<ViewTable>& changes) const {
  const TableStack removed = views_->table(kind_.removed);
  for (const auto& [node, value] : observed_.edits) {
    changes[kind_.observed].set(node, !value.empty(), value);
    if (value.empty() || removed.find(node)) changes[kind_.removed].set(node, value.empty(), object_bytes(epoch_));
  }
  write_retrofitted(changes[kind_.retrofitted]);
  write_sketches(changes);
}

void VectorEdits::write_retrofitted(TableChanges& table) const {
  Blob value;
  for (const auto& [node, halves] : retrofitted_.edits) {
    if (!halves.empty()) {
      const StoredVector vector(halves);
      encode_vector(vector.header, vector.floats(width_), observed(node).value().unit.precision, value);
    }
    table.set(node, !halves.empty(), value);
  }
}

void VectorEdits::write_sketches(LayerChanges<ViewTable>& changes) const {
  const std::span<const float> centre = views_->space(kind_).centre();
  std::vector<std::uint64_t> sketch(sketch_words(width_));
  const auto write = [&](ViewTable vectors, std::uint32_t node, const std::optional<StoredVector>& vector) {
    if (vector) make_sketch(vector->floats(width_), centre, sketch);
    changes[sketches_of(vectors)].set(node, vector.has_value(), std::as_bytes(std::span(sketch)));
  };
  for (const auto& [node, value] : observed_.edits) write(kind_.observed, node, observed(node));

  if (views_->table(sketches_of(kind_.retrofitted)).size_bound() == 0) {
    if (retrofitted_.edits.empty()) return;
    // The first retrofitted vector parts the two spaces.
    views_->table(sketches_of(kind_.observed)).scan([&](Key node, Bytes same) {
      changes[sketches_of(kind_.retrofitted)].put(node, same);
    });
  }
  for (const auto& [node, value] : observed_.edits) {
    if (!retrofitted_.edits.contains(node)) write(kind_.retrofitted, node, current(node));
  }
  for (const auto& [node, value] : retrofitted_.edits) write(kind_.retrofitted, node, current(node));
}

std::optional<StoredVector> VectorEdits::current(std::uint32_t node) const {
  const auto vector = retrofitted_.find(node);
  return vector ? vector : observed(node);
}

std::optional<StoredVector> VectorEdits::EditedTable::find(std::uint32_t node) const {
  const auto edit = edits.find(node);
  const Bytes value = edit != edits.end() ? Bytes(edit->second) : stored.find(node).value_or(Bytes());
  return value.empty() ? std::nullopt : std::optional(StoredVector(value));
}

}  // namespace freshet
