#include "engine/lsm/changes.hpp"

#include <algorithm>
#include <numeric>

#include "engine/lsm/table.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

SharedFile merge_layers(std::span<const SharedLayer> layers, bool at_bottom, Workspace& workspace) {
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
  return file.finish();
}

// Makes `count` layers from `first` the one in that file.
void replace_layers(Layers& layers, std::size_t first, std::size_t count, SharedFile merged) {
  const auto run = layers.begin() + static_cast<std::ptrdiff_t>(first);
  *run = std::make_shared<const Layer>(std::move(merged), static_cast<TableId>((*run)->tables.size()));
  layers.erase(run + 1, run + static_cast<std::ptrdiff_t>(count));
}

void compact(Layers& layers, Workspace& workspace) {
  Compactor& compactor = workspace.compactor();
  std::size_t first_free = 0;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (auto merged = compactor.take(layers[i]->file)) replace_layers(layers, i, merged->inputs, merged->output);
    if (compactor.is_merging(layers[i]->file)) first_free = i + 1;
  }

  std::vector<SharedFile> files;
  std::vector<std::uint64_t> sizes;
  for (const SharedLayer& layer : std::span(layers).subspan(first_free)) {
    sizes.push_back(files.emplace_back(layer->file)->name().bytes);
  }
  // Merging all once the upper layers outweigh the bottom one keeps a stack under twice its live size.
  const bool top_heavy = first_free == 0 && std::reduce(sizes.begin() + 1, sizes.end()) >= sizes[0];
  const auto run = std::span(files).subspan(top_heavy ? 0 : first_to_merge(sizes));
  if (run.empty()) return;
  const std::size_t first = layers.size() - run.size();
  const auto merge = [layers, first, &workspace] {
    return merge_layers(std::span(layers).subspan(first), first == 0, workspace);
  };
  if (SharedFile merged = compactor.merge(run, files.back(), merge))
    replace_layers(layers, first, run.size(), std::move(merged));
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
      table.add(key, bytes_of(bytes_).subspan(value.start, value.size));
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
  compact(layers, workspace);
  return layers;
}

}  // namespace freshet
