// Prints, as JSON Lines, how long substitutes, contextualised vectors and a phrase's neighbours take. Each question is
// the first of its epoch, so it finds nothing in the engine's caches.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>

#include "engine/store/state.hpp"
#include "pipelines/evaluation/substitution_items.hpp"

namespace {

using namespace freshet;

/// Returns the size of the answer.
using Ask = std::function<std::size_t(const Snapshot&, const MarkedText&)>;

constexpr std::size_t kCommonWords = 100;

double percentile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values.at(values.size() * percent / 100);
}

void time_question(const Snapshot& snapshot, std::string_view name, const Ask& ask, std::string_view set,
                   std::vector<MarkedText> sentences) {
  // This pass also brings the store's pages into memory.
  std::erase_if(sentences, [&](const MarkedText& sentence) {
    try {
      return ask(snapshot, sentence) == 0;
    } catch (const NotFound&) {
      return true;
    }
  });
  std::vector<double> elapsed;
  std::vector<double> processor;
  for (const MarkedText& sentence : sentences) {
    const Snapshot fresh = State::snapshot(std::make_shared<State>(State::of(snapshot)));
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t ticks = std::clock();
    if (ask(fresh, sentence) == 0) throw Error("an answer was lost: " + sentence.text);
    processor.push_back(1e3 * static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
    elapsed.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  fmt::print(R"({{"question": "{}", "of": "{}", "median": {:.2f}, "p99": {:.2f}, "cpu": {:.2f}, "cpu_p99": {:.2f}}})"
             "\n",
             name, set, percentile(elapsed, 50), percentile(elapsed, 99), percentile(processor, 50),
             percentile(processor, 99));
}

/// Each marked word with the one after it, which is seldom a listed phrase, and some of the commonest.
std::vector<MarkedText> phrases_in(std::span<const MarkedText> sentences) {
  std::vector<MarkedText> phrases;
  for (const auto& [text, start, end] : sentences)
    phrases.push_back({text.substr(start, text.find(' ', end + 1) - start)});
  for (const char* common : {"United States", "of the", "in the", "one of the", "the United States"})
    phrases.push_back({common});
  return phrases;
}

void time_all(const Snapshot& snapshot, std::span<const evaluation::Item> items) {
  std::vector<MarkedText> sentences;
  for (const evaluation::Item& item : items) sentences.push_back(item.target.sentence);
  std::vector<MarkedText> common;
  for (const std::string& word : snapshot.common_words(std::min(kCommonWords, items.size()))) {
    MarkedText sentence = sentences[common.size()];
    sentence.text.replace(sentence.start, sentence.end - sentence.start, word);
    sentence.end = sentence.start + word.size();
    common.push_back(std::move(sentence));
  }
  const Ask substitute = [](const Snapshot& store, const MarkedText& text) { return store.substitute(text).size(); };
  const Ask vector = [](const Snapshot& store, const MarkedText& text) { return store.context_vector(text).size(); };
  for (const auto& [name, ask] : {std::pair("substitute", substitute), std::pair("vector", vector)}) {
    time_question(snapshot, name, ask, "the items", sentences);
    time_question(snapshot, name, ask, "the commonest words", common);
  }
  const Ask neighbors = [](const Snapshot& store, const MarkedText& phrase) {
    return store.neighbors(phrase.text).size();
  };
  time_question(snapshot, "neighbors", neighbors, "phrases", phrases_in(sentences));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw UsageError("usage: time-substitution STORE ITEMS.jsonl");
  time_all(Snapshot::open(argv[1]), evaluation::read_json_items(tables::read_table(argv[2])));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
