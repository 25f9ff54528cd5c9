#include "engine/views/shelf.hpp"

#include <algorithm>
#include <utility>

namespace freshet {

SparseMatrix Shelf::keep(const OwnedSparseMatrix& block) {
  const auto size_of = [](const auto& array) { return std::span(array).size_bytes(); };
  const auto memory =
      workspace_->scratch<std::byte>(size_of(block.offsets) + size_of(block.columns) + size_of(block.weights));
  std::byte* end = memory.data();
  const auto copy = [&]<class T>(const std::vector<T>& array) {
    const std::byte* begin = std::exchange(end, std::ranges::copy(std::as_bytes(std::span(array)), end).out);
    return array_of<T>({begin, end});
  };
  const SparseMatrix kept{copy(block.offsets), {copy(block.columns), copy(block.weights)}};
  const std::lock_guard lock(mutex_);
  blocks_.push_back(memory);
  return kept;
}

}  // namespace freshet
