// Writes what bench/fit_ranker.py fits on: for each shortlisted candidate of each item, a row of floats with the item's
// number, the credit that the candidate would earn, and its features.

#include <fmt/core.h>

#include <cstdio>

#include "engine/substitution/ranking.hpp"
#include "pipelines/evaluation/substitution_items.hpp"

namespace {

using namespace freshet;
using namespace substitution;
using evaluation::Item;

void describe(const Reader& reader, const Item& item, std::size_t number) {
  const Request request(reader, item.target.sentence, {.pos = item.target.pos, .lemma = item.target.lemma});
  if (request.is_name) return;
  const Ranking ranking(request, 1);
  std::vector<RankedLemma> entries = ranking.shortlist();
  ranking.add_counts(entries);
  for (const RankedLemma& entry : entries) {
    const double credit = evaluation::score_answers({&item, 1}, {{item.id, {{std::string(entry.lemma)}}}}).score / 100;
    const std::array head{static_cast<float>(number), static_cast<float>(credit)};
    std::fwrite(head.data(), sizeof(float), head.size(), stdout);
    std::fwrite(entry.features.values.data(), sizeof(float), kFeatures, stdout);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw UsageError("usage: describe-substitutes STORE ITEMS.jsonl");
  const Snapshot snapshot = Snapshot::open(argv[1]);
  const std::vector<Item> items = evaluation::read_json_items(tables::read_table(argv[2]));
  for (std::size_t number = 0; number < items.size(); ++number) describe(Reader(snapshot), items[number], number);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
