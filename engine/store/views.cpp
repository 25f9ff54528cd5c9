#include "engine/store/views.hpp"

#include <algorithm>

#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

template <class T>
std::span<const T> basis_part(const Layers& layers, BasisPart part) {
  return array_of<T>(TableStack(layers, raw(ViewTable::kBasis)).find(raw(part)).value_or(Bytes()));
}

void prefetch(Bytes bytes) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
}

}  // namespace

std::vector<float> StoredVector::floats(std::size_t dimensions) const {
  std::vector<float> values(dimensions);
  add_scaled(unit.first(std::min(dimensions, unit.size())), 1, values);
  return values;
}

std::optional<Bytes> VectorSpace::value_of(std::uint32_t id) const {
  const auto value = retrofitted_ ? table(kind_.retrofitted).find(id) : std::nullopt;
  return value ? value : table(kind_.observed).find(id);
}

std::optional<StoredVector> VectorSpace::find(std::uint32_t id) const {
  const auto value = value_of(id);
  return value ? std::optional(StoredVector(*value)) : std::nullopt;
}

void VectorSpace::for_each(const std::function<void(std::uint32_t, const StoredVector&)>& visit) const {
  table(kind_.observed).scan([&](Key id, Bytes observed) {
    const Bytes value = retrofitted_ ? table(kind_.retrofitted).find(id).value_or(observed) : observed;
    visit(static_cast<std::uint32_t>(id), StoredVector(value));
  });
}

void VectorSpace::for_each_of(std::span<const std::uint32_t> ids,
                              const std::function<void(std::uint32_t, const StoredVector&)>& visit) const {
  constexpr std::size_t kAhead = 4;
  std::vector<std::pair<std::uint32_t, Bytes>> found;
  found.reserve(ids.size());
  for (const std::uint32_t id : ids) {
    if (const auto value = value_of(id)) found.emplace_back(id, *value);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (i + kAhead < found.size()) prefetch(found[i + kAhead].second);
    visit(found[i].first, StoredVector(found[i].second));
  }
}

void VectorSpace::for_each_removed(const std::function<void(std::uint32_t, Epoch)>& visit) const {
  table(kind_.removed).scan([&](Key id, Bytes when) { visit(static_cast<std::uint32_t>(id), object_of<Epoch>(when)); });
}

std::span<const float> VectorSpace::centre() const { return basis_part<float>(*layers_, kind_.centre); }

std::size_t Views::width() const { return basis_part<float>(layers_, BasisPart::kWordCentre).size(); }

BasisView Views::basis() const {
  const auto scales = basis_part<float>(layers_, BasisPart::kSlotScales);
  return {scales, {basis_part<Half>(layers_, BasisPart::kComponents).data(), scales.size(), width()}};
}

}  // namespace freshet
