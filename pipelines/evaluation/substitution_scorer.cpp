// The measures of lexical substitution.

#include <algorithm>
#include <cctype>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>

#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/substitution_items.hpp"

namespace freshet::evaluation {
namespace {

constexpr std::size_t kGuesses = 10;

std::string without_apostrophe(std::string word) {
  if (const std::size_t first = word.find('\''); first != word.npos) word.erase(first, 1);
  return word;
}

std::string without_hyphens(std::string word) {
  std::ranges::replace(word, '-', ' ');
  return word;
}

/// What the script's pattern keeps of a gold substitute: its closing run of plain characters. May be nothing.
std::string gold_spelling(std::string_view word) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto is_plain = [&](char c) { return is_letter(c) || c == '\'' || c == '-' || c == ' '; };
  const auto run = std::find_if_not(word.rbegin(), word.rend(), is_plain).base();
  const std::string kept(std::find_if(run, word.end(), is_letter), word.end());
  return kept.size() < 2 ? "" : without_apostrophe(kept);
}

std::string guess_spelling(std::string word) {
  if (word.starts_with("non-") || word.starts_with("non ")) word.erase(3, 1);
  return without_apostrophe(without_hyphens(std::move(word)));
}

/// An item's gold, as the script sees it.
class Key {
 public:
  explicit Key(const Item& item) {
    double highest = 0;
    for (const auto& [written, count] : item.gold) {
      const std::string word = gold_spelling(written);
      if (word.empty()) continue;
      counts_[without_hyphens(word)] = count;
      responses_ += count;
      if (count >= highest) mode_ = count > highest ? std::optional(word) : std::nullopt;
      highest = std::max(highest, count);
    }
  }

  double credit(std::span<const std::string> guesses) const {
    double sum = 0;
    for (const std::string& guess : guesses) {
      if (const auto found = counts_.find(guess); found != counts_.end()) sum += found->second / responses_;
    }
    return sum;
  }

  bool has_mode() const { return mode_.has_value(); }
  bool has_mode_among(std::span<const std::string> guesses) const { return std::ranges::count(guesses, mode_) > 0; }

 private:
  std::map<std::string, double> counts_;
  double responses_ = 0;
  std::optional<std::string> mode_;
};

/// The sum of the mean gold counts down to each rank that has one.
double cumulative_precision(std::span<const double> counts) {
  double sum = 0;
  double precision = 0;
  for (std::size_t rank = 1; rank <= counts.size(); ++rank) {
    sum += counts[rank - 1];
    if (counts[rank - 1] > 0) precision += sum / static_cast<double>(rank);
  }
  return precision;
}

/// None if no candidate is in the item's gold. Ties stay in the order of the candidates.
std::optional<double> average_precision(const Subject& subject, const Item& item,
                                        std::span<const std::string> candidates) {
  const auto count_of = [&](const std::string& word) { return item.gold.contains(word) ? item.gold.at(word) : 0.0; };
  if (std::ranges::none_of(candidates, count_of)) return std::nullopt;
  const std::vector<float> fits = subject.fits(item.target, candidates);
  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return fits[i]; });
  std::vector<double> counts;
  for (const std::size_t i : order) counts.push_back(count_of(candidates[i]));
  const double achieved = cumulative_precision(counts);
  std::ranges::sort(counts, std::greater());
  return achieved / cumulative_precision(counts);
}

std::vector<TestScore::Detail> generalised_average_precision(const Subject& subject, std::span<const Item> items) {
  std::map<std::pair<std::string, PartOfSpeech>, std::set<std::string>> pools;
  const auto pool_of = [&](const Item& item) -> auto& {
    return pools[{fold_case(item.target.lemma), item.target.pos}];
  };
  for (const Item& item : items) {
    for (const auto& [word, count] : item.gold) {
      if (word.find_first_of(" -") == word.npos) pool_of(item).insert(word);
    }
  }
  double sum = 0;
  std::size_t ranked = 0;
  for (const Item& item : items) {
    const std::set<std::string>& pool = pool_of(item);
    const std::optional<double> precision = average_precision(subject, item, std::vector(pool.begin(), pool.end()));
    sum += precision.value_or(0);
    ranked += precision.has_value();
  }
  return {{"gap", percent(sum, ranked)}, {"gap_total", ranked}};
}

}  // namespace

TestScore score_answers(std::span<const Item> items, const Answers& answers) {
  double best = 0;
  double best_mode = 0;
  double oot = 0;
  double oot_mode = 0;
  std::size_t with_mode = 0;
  std::size_t answered = 0;
  std::size_t repeated = 0;
  for (const Item& item : items) {
    const Key key(item);
    with_mode += key.has_mode();
    const auto answer = answers.find(item.id);
    if (answer == answers.end() || answer->second.words.empty()) continue;
    std::vector<std::string> guesses = answer->second.words;
    std::ranges::transform(guesses, guesses.begin(), guess_spelling);
    const auto ten = std::span(guesses).first(std::min(guesses.size(), kGuesses));
    const std::size_t best_count = answer->second.best_count;
    ++answered;
    best += key.credit(std::span(guesses).first(best_count)) / static_cast<double>(best_count);
    best_mode += key.has_mode_among(ten.first(1));
    oot += key.credit(ten);
    oot_mode += key.has_mode_among(ten);
    repeated += ten.size() - std::set(ten.begin(), ten.end()).size();
  }
  return {.score = percent(best, items.size()),
          .covered = answered,
          .total = items.size(),
          .details = {{"best", percent(best, items.size())},
                      {"best_mode", percent(best_mode, with_mode)},
                      {"oot", percent(oot, items.size())},
                      {"oot_mode", percent(oot_mode, with_mode)},
                      {"mode_total", with_mode},
                      {"repeated_guesses", repeated}}};
}

TestScore score_substitution(const Subject& subject, std::span<const Item> items) {
  Answers answers;
  for (const Item& item : items) answers.emplace(item.id, Guesses{subject.substitutes(item.target, kGuesses)});
  TestScore result = score_answers(items, answers);
  std::ranges::move(generalised_average_precision(subject, items), std::back_inserter(result.details));
  return result;
}

}  // namespace freshet::evaluation
