#include "engine/search/names.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "engine/search/terms.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

// In letters. A longer title is still found by its words.
constexpr std::size_t kLongestWithOneSlip = 48;
constexpr std::size_t kLongestWithTwoSlips = 16;
constexpr std::size_t kShortestWithTwoSlips = 5;

std::string key_of_name(std::string_view text) { return text.size() > kMaxTitleBytes ? std::string() : name_key(text); }

// Store format 1 has no index of names. It is only ever read, so one is made once.
struct Format1Names : std::unordered_multimap<std::string, TitleId> {};

std::vector<TitleId> titles_with_key(const State& state, std::string_view key) {
  if (state.format != 1) return state.catalogue.titles_keyed(key);
  const auto& names = state.memo.get<Format1Names>([&] {
    Format1Names all;
    state.catalogue.table(CatalogueTable::kNames).scan([&](Key named, Bytes) {
      const auto title = static_cast<TitleId>(named);
      all.emplace(name_key(state.catalogue.titles().text(title)), title);
    });
    return all;
  });
  std::vector<TitleId> titles;
  for (auto [at, end] = names.equal_range(std::string(key)); at != end; ++at) titles.push_back(at->second);
  return titles;
}

// Collects the titles that have some keys.
class TitleSet {
 public:
  explicit TitleSet(const State& state) : state_(state) {}

  void add_keyed(std::string_view key) {
    const Catalogue& catalogue = state_.catalogue;
    for (const TitleId title : titles_with_key(state_, key)) {
      if (catalogue.naming(title) && name_key(catalogue.titles().text(title)) == key) titles_.insert(title);
    }
  }

  void add_slips_of(std::string_view key) {
    for_each_slip(key, slip_letters(state_) + U"0123456789", [&](std::string_view slip) { add_keyed(slip); });
  }

  template <class Judge>
  std::vector<TitleMatch> ranked(Judge likeness_of) const {
    const Dictionary<TitleId> texts = state_.catalogue.titles();
    std::vector<TitleMatch> matches;
    for (const TitleId title : titles_) matches.push_back({title, likeness_of(texts.text(title))});
    std::ranges::sort(matches, std::greater(), [&](TitleMatch match) {
      return std::tuple(match.likeness, length_of(match.title), texts.text(match.title));
    });
    return matches;
  }

  std::vector<TitleMatch> as_slips() const {
    return ranked([](std::string_view) { return Likeness::kSlip; });
  }

 private:
  std::uint32_t length_of(TitleId title) const {
    const auto article = state_.links().resolve(title);
    return article ? state_.catalogue.record(*article).value().tokens : 0;
  }

  const State& state_;
  std::set<TitleId> titles_;
};

}  // namespace

std::vector<TitleMatch> titles_named(const State& state, std::string_view text) {
  const std::string key = key_of_name(text);
  if (key.empty()) return {};
  TitleSet titles(state);
  titles.add_keyed(key);
  return titles.ranked([&](std::string_view title) {
    if (title == normalize_title(text, true) || title == normalize_title(text)) return Likeness::kExact;
    return fold_case(title) == fold_case(normalize_title(text)) ? Likeness::kAnyCase : Likeness::kLetters;
  });
}

std::vector<TitleMatch> titles_one_slip_from(const State& state, std::string_view text) {
  const std::string key = key_of_name(text);
  if (key.empty() || count_code_points(key) > kLongestWithOneSlip) return {};
  TitleSet titles(state);
  titles.add_slips_of(key);
  return titles.as_slips();
}

std::vector<TitleMatch> titles_two_slips_from(const State& state, std::string_view text) {
  const std::string key = key_of_name(text);
  const std::size_t letters = count_code_points(key);
  if (letters < kShortestWithTwoSlips || letters > kLongestWithTwoSlips) return {};
  TitleSet titles(state);
  for_each_drop_or_swap(key, [&](std::string_view slip) { titles.add_slips_of(slip); });
  return titles.as_slips();
}

}  // namespace freshet
