// Prints, as JSON, the processor time of a question to the library: substitutes for each item, and its word's
// neighbours.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>

#include "pipelines/evaluation/substitution_items.hpp"

namespace {

using namespace freshet;
using evaluation::Item;
using evaluation::Target;

constexpr int kRounds = 5;

/// `ask` returns the number of results.
double microseconds_each(std::span<const Item> items, const std::function<std::size_t(const Target&)>& ask) {
  const std::clock_t start = std::clock();
  for (const Item& item : items) {
    if (ask(item.target) == 0) throw Error("there is no answer for item " + item.id);
  }
  return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(items.size());
}

bool has_neighbors(const Snapshot& snapshot, const Item& item) try {
  return !snapshot.neighbors(item.target.lemma).empty();
} catch (const NotFound&) {
  return false;
}

void compare(const Snapshot& snapshot, std::vector<Item> items) {
  std::erase_if(items, [&](const Item& item) { return !has_neighbors(snapshot, item); });
  double substitute = HUGE_VAL;
  double neighbors = HUGE_VAL;
  for (int round = 0; round < kRounds; ++round) {
    substitute = std::min(substitute, microseconds_each(items, [&](const Target& target) {
                            return snapshot.substitute(target.sentence).size();
                          }));
    neighbors = std::min(neighbors, microseconds_each(items, [&](const Target& target) {
                           return snapshot.neighbors(target.lemma).size();
                         }));
  }
  fmt::print("{{\"substitute\": {:.1f}, \"neighbors\": {:.1f}}}\n", substitute, neighbors);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw UsageError("usage: time-substitution STORE ITEMS.jsonl");
  compare(Snapshot::open(argv[1]), evaluation::read_json_items(tables::read_table(argv[2])));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
