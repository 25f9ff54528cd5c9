#include "engine/views/node_vectors.hpp"

#include <mutex>
#include <utility>

#include "engine/lsm/table.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {

NodeVectors::NodeVectors(std::vector<std::uint32_t> ids, std::size_t width, Workspace& workspace)
    : NodeIndex(std::move(ids)), width_(width), values_(workspace.scratch<Half>(size() * width)) {}

std::vector<float> NodeVectors::mean() const {
  // It only has to make sketches' bits about even, for which a sample does.
  constexpr std::size_t kSample = 8192;
  const std::size_t step = size() / kSample + 1;
  const std::size_t sampled = (size() + step - 1) / step;
  std::vector<float> sum(width_);
  for (std::size_t row = 0; row < size(); row += step) {
    add_scaled(matrix().view().row(row), 1 / static_cast<float>(sampled), sum);
  }
  return sum;
}

void NodeVectors::write(FileWriter& file, ViewTable table,
                        const std::function<std::optional<VectorHeader>(std::size_t row)>& header_of) const {
  TableBuilder builder(file, raw(table), size());
  Blob value;
  for (std::uint32_t row = 0; row < size(); ++row) {
    const auto header = header_of(row);
    if (!header) continue;
    value.clear();
    append(value, object_bytes(*header));
    append(value, std::as_bytes(matrix().row(row)));
    builder.add(ids()[row], value);
  }
  builder.finish();
}

void NodeVectors::write_sketches(FileWriter& file, ViewTable table, std::span<const float> centre,
                                 const NodeVectors& preferred) const {
  TableBuilder builder(file, raw(sketches_of(table)), size());
  std::vector<std::uint64_t> sketch(sketch_words(width_));
  for (std::uint32_t row = 0; row < size(); ++row) {
    const auto other = preferred.row_of(ids()[row]);
    make_sketch(other ? preferred.matrix().row(*other) : matrix().row(row), centre, sketch);
    builder.add(ids()[row], std::as_bytes(std::span(sketch)));
  }
  builder.finish();
}

KeepBlock keep_blocks_in(Workspace& workspace) {
  struct Kept {
    std::mutex mutex;
    std::vector<Scratch<std::byte>> blocks;
  };
  return [&workspace, kept = std::make_shared<Kept>()](const OwnedSparseMatrix& block) {
    const auto size_of = [](const auto& array) { return std::span(array).size_bytes(); };
    const auto memory =
        workspace.scratch<std::byte>(size_of(block.offsets) + size_of(block.columns) + size_of(block.weights));
    std::byte* end = memory.data();
    const auto copy = [&]<class T>(const std::vector<T>& array) {
      const std::byte* begin = std::exchange(end, std::ranges::copy(std::as_bytes(std::span(array)), end).out);
      return array_of<T>({begin, end});
    };
    const SparseMatrix copied{copy(block.offsets), {copy(block.columns), copy(block.weights)}};
    const std::lock_guard lock(kept->mutex);
    kept->blocks.push_back(memory);
    return copied;
  };
}

}  // namespace freshet
