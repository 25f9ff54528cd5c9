#include "engine/views/node_vectors.hpp"

#include <utility>

#include "engine/lsm/table.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {

NodeVectors::NodeVectors(std::vector<std::uint32_t> ids, std::size_t width, Workspace& workspace)
    : NodeIndex(std::move(ids)), width_(width), values_(workspace.scratch<Half>(size() * width)) {}

NodeVectors NodeVectors::zeros(Workspace& workspace) const {
  NodeVectors copy = *this;
  copy.values_ = workspace.scratch<Half>(values_.size());
  return copy;
}

Retrofitted NodeVectors::retrofitted(const RetrofitGraph& graph, std::size_t sweeps, Workspace& workspace,
                                     const Parallel& parallel) const {
  NodeVectors units = zeros(workspace);
  auto outcomes = workspace.scratch<RetrofitOutcome>(size());
  Arena arena(scratch_of(workspace));
  retrofit_all(graph, *this, sweeps, {matrix().view(), units.matrix(), outcomes}, arena, parallel);
  return {std::move(units), std::move(outcomes)};
}

std::vector<float> NodeVectors::mean() const {
  // Halves are multiples of 2^-24, so doubles sum them exactly, and to the same mean in any order.
  std::vector<double> sum(width_);
  std::vector<float> vector(width_);
  for (std::size_t row = 0; row < size(); ++row) {
    scale(matrix().view().row(row), 1, vector);
    std::ranges::transform(sum, vector, sum.begin(), std::plus());
  }
  const auto rows = static_cast<double>(std::max<std::size_t>(size(), 1));
  std::ranges::transform(sum, vector.begin(), [&](double total) { return static_cast<float>(total / rows); });
  return vector;
}

void NodeVectors::write(FileWriter& file, ViewTable table,
                        const std::function<std::optional<VectorEncoding>(std::size_t row)>& encoding_of) const {
  TableBuilder builder(file, raw(table), size());
  std::vector<float> vector(width_);
  Blob value;
  for (std::uint32_t row = 0; row < size(); ++row) {
    const auto encoding = encoding_of(row);
    if (!encoding) continue;
    scale(matrix().view().row(row), 1, vector);
    encode_vector(encoding->header, vector, encoding->precision, value);
    builder.add(ids()[row], value);
  }
  builder.finish();
}

void NodeVectors::write_sketches(FileWriter& file, ViewTable table, std::span<const float> centre,
                                 const NodeVectors& preferred) const {
  TableBuilder builder(file, raw(sketches_of(table)), size());
  std::vector<float> vector(width_);
  std::vector<std::uint64_t> sketch(sketch_words(width_));
  for (std::uint32_t row = 0; row < size(); ++row) {
    const auto other = preferred.row_of(ids()[row]);
    scale(other ? preferred.matrix().view().row(*other) : matrix().view().row(row), 1, vector);
    make_sketch(vector, centre, sketch);
    builder.add(ids()[row], std::as_bytes(std::span(sketch)));
  }
  builder.finish();
}

Arena::Source scratch_of(Workspace& workspace) {
  return [&workspace](std::size_t bytes) {
    const auto scratch = std::make_shared<Scratch<std::byte>>(workspace.scratch<std::byte>(bytes));
    return std::shared_ptr<void>(scratch, scratch->data());
  };
}

}  // namespace freshet
