// Fits the ranked method's weights, prints operators/substitution/fitted_ranker.hpp, and reports cross-validated
// scores.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/substitution/substitute.hpp"
#include "pipelines/evaluation/substitution_scorer.hpp"
#include "training.hpp"

namespace freshet::substitution {
namespace {

using evaluation::Item;

constexpr std::size_t kFolds = 6;

constexpr std::string_view kHeader = R"(#pragma once

// Written by bench/substitution/fit_ranker.cpp, from the trial set of SemEval-2007 task 10.

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {{

inline constexpr Ranker kFittedRanker{{
    .route_weights = {{{:.3f}}},
    .support_weight = {:.3f},
    .trait_weights = {{{:.3f}}}}};

}}  // namespace freshet::substitution
)";

/// One item, as one store sees it.
struct Case {
  const Item* item;
  std::size_t store;
  std::size_t fold;
  std::vector<std::string> lemmas;
  Example example;
};

double credit_of(const Item& item, const std::string& lemma) {
  return evaluation::score_answers({&item, 1}, {{item.id, {{lemma}}}}).score / 100;
}

/// All items of one lemma are in one fold, since the test set's lemmas are new.
std::vector<Case> describe(std::span<const Item> items, std::span<char*> stores) {
  std::vector<Case> cases;
  std::map<std::string, std::size_t> folds;
  for (std::size_t store = 0; store < stores.size(); ++store) {
    const Snapshot snapshot = Snapshot::open(stores[store]);
    for (const Item& item : items) {
      const auto& [lemma, pos, sentence] = item.target;
      Case& added =
          cases.emplace_back(Case{&item, store, folds.try_emplace(lemma, folds.size() % kFolds).first->second});
      for (const auto& candidate : describe_substitutes(snapshot, sentence, {.pos = pos, .lemma = lemma})) {
        added.lemmas.push_back(candidate.lemma);
        added.example.evidence.push_back(candidate.evidence);
        added.example.credit.push_back(credit_of(item, candidate.lemma));
      }
    }
  }
  return cases;
}

Ranker train_without(std::span<const Case> cases, std::optional<std::size_t> fold) {
  std::vector<Example> examples;
  for (const Case& each : cases) {
    if (each.fold != fold) examples.push_back(each.example);
  }
  return train(examples);
}

evaluation::Guesses guess(const Ranker& ranker, const Case& asked) {
  std::multimap<float, std::string, std::greater<>> ranked;
  for (std::size_t i = 0; i < asked.lemmas.size(); ++i) {
    ranked.emplace(ranker.score(asked.example.evidence[i]), asked.lemmas[i]);
  }
  evaluation::Guesses guesses;
  for (const auto& [score, lemma] : ranked) guesses.words.push_back(lemma);
  return guesses;
}

void cross_validate(std::span<const Item> items, std::span<const Case> cases, std::span<char*> stores) {
  std::vector<evaluation::Answers> answers(stores.size());
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const Ranker ranker = train_without(cases, fold);
    for (const Case& each : cases) {
      if (each.fold == fold) answers[each.store][each.item->id] = guess(ranker, each);
    }
  }
  for (std::size_t store = 0; store < stores.size(); ++store) {
    fmt::print(stderr, "{}, cross-validated:", stores[store]);
    for (const auto& [name, value] : evaluation::score_answers(items, answers[store]).details) {
      if (const double* score = std::get_if<double>(&value)) fmt::print(stderr, " {} {:.1f}", name, *score);
    }
    fmt::print(stderr, "\n");
  }
}

void fit(const std::string& trial_set, std::span<char*> stores) {
  const std::vector<Item> items = evaluation::read_json_items(tables::read_table(trial_set));
  const std::vector<Case> cases = describe(items, stores);
  cross_validate(items, cases, stores);
  const auto [routes, support, traits] = train_without(cases, std::nullopt);
  fmt::print(kHeader, fmt::join(routes, ", "), support, fmt::join(traits, ", "));
}

}  // namespace
}  // namespace freshet::substitution

int main(int argc, char** argv) try {
  if (argc < 3) throw freshet::UsageError("usage: fit-ranker TRIAL.jsonl STORE...");
  freshet::substitution::fit(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
