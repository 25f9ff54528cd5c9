#include "engine/lsm/changes.hpp"

#include <algorithm>
#include <numeric>

#include "engine/lsm/table.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

SharedLayer merge_layers(std::span<const SharedLayer> layers, bool at_bottom, Workspace& workspace) {
  const auto table_count = static_cast<TableId>(layers[0]->tables.size());
  FileWriter file(workspace);
  for (TableId id = 0; id < table_count; ++id) {
    const TableStack stack(layers, id);
    TableBuilder table(file, id, stack.size_bound());
    const auto keep_erasure = [&](Key key) {
      if (!at_bottom) table.erase(key);
    };
    stack.scan(
        0, kLastKey, [&](Key key, Bytes value) { table.add(key, value); }, keep_erasure);
    table.finish();
  }
  return std::make_shared<const Layer>(file.finish(), table_count);
}

}  // namespace

void TableChanges::write(FileWriter& file, TableId id) const {
  const std::vector<std::uint32_t> order = sorted_order(keys_);
  TableBuilder table(file, id, order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Key key = keys_[order[i]];
    if (i + 1 < order.size() && keys_[order[i + 1]] == key) continue;
    const Value& value = values_[order[i]];
    if (value.erased) {
      table.erase(key);
    } else {
      table.add(key, Bytes(bytes_).subspan(value.start, value.size));
    }
  }
  table.finish();
}

std::size_t first_to_merge(std::span<const std::uint64_t> sizes) {
  constexpr std::uint64_t kRatio = 3;
  constexpr std::size_t kLeastRun = 4;
  std::size_t first = sizes.size();
  std::uint64_t later = 0;
  for (std::size_t i = sizes.size(); i-- > 0; later += sizes[i]) {
    if (later >= kRatio * sizes[i] && sizes.size() - i >= kLeastRun) first = i;
  }
  return first;
}

Layers apply_changes(Layers layers, std::span<const TableChanges> tables, Workspace& workspace) {
  if (std::ranges::all_of(tables, &TableChanges::empty)) return layers;
  FileWriter file(workspace);
  for (TableId id = 0; id < tables.size(); ++id) {
    if (!tables[id].empty()) tables[id].write(file, id);
  }
  layers.push_back(std::make_shared<const Layer>(file.finish(), static_cast<TableId>(tables.size())));

  std::vector<std::uint64_t> sizes;
  for (const SharedLayer& layer : layers) sizes.push_back(layer->file->name().bytes);
  // Merging all once the upper layers outweigh the bottom one keeps a stack under twice its live size.
  const bool top_heavy = std::reduce(sizes.begin() + 1, sizes.end()) >= sizes[0];
  const std::size_t first = top_heavy ? 0 : first_to_merge(sizes);
  if (first < layers.size()) {
    layers[first] = merge_layers(std::span(layers).subspan(first), first == 0, workspace);
    layers.resize(first + 1);
  }
  return layers;
}

}  // namespace freshet
