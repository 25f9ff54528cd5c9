#include "engine/views/node_vectors.hpp"

#include "engine/lsm/table_builder.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {

NodeVectors::NodeVectors(std::vector<std::uint32_t> ids, std::size_t width, Workspace& workspace)
    : ids_(std::move(ids)),
      rows_(ids_.empty() ? 0 : ids_.back() + 1),
      width_(width),
      values_(workspace.scratch<Half>(ids_.size() * width)) {
  for (std::uint32_t row = 0; row < ids_.size(); ++row) rows_[ids_[row]] = row + 1;
}

std::vector<float> NodeVectors::mean() const {
  // It only has to make sketches' bits about even, for which a sample does.
  constexpr std::size_t kSample = 8192;
  const std::size_t step = ids_.size() / kSample + 1;
  const std::size_t sampled = (ids_.size() + step - 1) / step;
  std::vector<float> sum(width_);
  for (std::size_t row = 0; row < ids_.size(); row += step) {
    add_scaled(matrix().view().row(row), 1 / static_cast<float>(sampled), sum);
  }
  return sum;
}

void NodeVectors::write(FileWriter& file, ViewTable table,
                        const std::function<std::optional<VectorHeader>(std::size_t row)>& header_of) const {
  TableBuilder builder(file, raw(table), ids_.size());
  Blob value;
  for (std::uint32_t row = 0; row < ids_.size(); ++row) {
    const auto header = header_of(row);
    if (!header) continue;
    value.clear();
    append(value, object_bytes(*header));
    append(value, std::as_bytes(matrix().row(row)));
    builder.add(ids_[row], value);
  }
  builder.finish();
}

void NodeVectors::write_sketches(FileWriter& file, ViewTable table, std::span<const float> centre,
                                 const NodeVectors& preferred) const {
  TableBuilder builder(file, raw(sketches_of(table)), ids_.size());
  std::vector<std::uint64_t> sketch(sketch_words(width_));
  for (std::uint32_t row = 0; row < ids_.size(); ++row) {
    const auto other = preferred.row_of(ids_[row]);
    make_sketch(other ? preferred.matrix().row(*other) : matrix().row(row), centre, sketch);
    builder.add(ids_[row], std::as_bytes(std::span(sketch)));
  }
  builder.finish();
}

}  // namespace freshet
