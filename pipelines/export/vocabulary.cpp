#include "pipelines/export/vocabulary.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "engine/query/words.hpp"

namespace freshet::exports {

std::vector<WordId> vocabulary(const State& state, std::span<const std::string> blocked) {
  std::set<std::optional<WordId>> left_out;
  for (const std::string& word : blocked) left_out.insert(find_word(state, word));

  const Dictionary<WordId> lemmas = state.catalogue.words();
  std::vector<std::tuple<std::int64_t, std::string_view, WordId>> ranked;
  state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    if (entry.count < state.settings.min_count || left_out.contains(word)) return;
    ranked.emplace_back(-static_cast<std::int64_t>(entry.count), lemmas.text(word), word);
  });
  std::ranges::sort(ranked);

  std::vector<WordId> words;
  for (const auto& entry : ranked) words.push_back(std::get<WordId>(entry));
  return words;
}

}  // namespace freshet::exports
