#include "engine/views/vector_edits.hpp"

#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {

Blob encode_vector(VectorHeader header, std::span<const float> vector) {
  header.length = std::sqrt(dot(vector, vector));
  Blob value(sizeof header + vector.size() * sizeof(Half));
  std::ranges::copy(object_bytes(header), value.begin());
  scale(vector, inverse_length(vector), {reinterpret_cast<Half*>(&value[sizeof header]), vector.size()});
  return value;
}

VectorEdits::VectorEdits(const Views& views, NodeKind kind, Epoch epoch)
    : views_(&views),
      kind_(kind),
      epoch_(epoch),
      width_(views.width()),
      observed_{views.table(kind.observed)},
      retrofitted_{views.table(kind.retrofitted)} {}

float VectorEdits::degree(std::uint32_t node) const {
  const auto vector = retrofitted_.find(node);
  return vector ? vector->header.degree : 0;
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
  retrofitted_.edits[node] = encode_vector({.epoch = epoch_, .degree = degree}, vector);
}

void VectorEdits::write(LayerChanges<ViewTable>& changes) const {
  observed_.write(changes[kind_.observed]);
  retrofitted_.write(changes[kind_.retrofitted]);
  write_sketches(changes);
  const TableStack removed = views_->table(kind_.removed);
  for (const auto& [node, value] : observed_.edits) {
    if (value.empty()) {
      changes[kind_.removed].put(node, object_bytes(epoch_));
    } else if (removed.find(node)) {
      changes[kind_.removed].erase(node);
    }
  }
}

void VectorEdits::write_sketches(LayerChanges<ViewTable>& changes) const {
  const std::span<const float> centre = VectorSpace(views_->layers(), kind_, false).centre();
  std::vector<std::uint64_t> sketch(sketch_words(width_));
  const auto write = [&](ViewTable vectors, std::uint32_t node, const std::optional<StoredVector>& vector) {
    if (!vector) return changes[sketches_of(vectors)].erase(node);
    make_sketch(vector->unit, centre, sketch);
    changes[sketches_of(vectors)].put(node, std::as_bytes(std::span(sketch)));
  };
  for (const auto& [node, value] : observed_.edits) {
    write(kind_.observed, node, observed(node));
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

void VectorEdits::EditedTable::write(TableChanges& table) const {
  for (const auto& [node, value] : edits) {
    if (value.empty()) {
      table.erase(node);
    } else {
      table.put(node, value);
    }
  }
}

}  // namespace freshet
