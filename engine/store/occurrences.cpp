#include "engine/store/occurrences.hpp"

#include <algorithm>

namespace freshet {
namespace {

/// Every live text, with the places of each content word.
struct DecodedTexts {
  struct Text {
    ArticleId article;
    TextId id;
    std::vector<FormId> forms;
  };
  struct Place {
    std::uint64_t lot;
    std::uint32_t text;
    std::uint32_t at;
  };

  explicit DecodedTexts(const State& state) : places(state.catalogue.words().size()) {
    constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;
    const FormTable& table = form_table(state);
    state.catalogue.for_each_record([&](ArticleId id, const Record& record) {
      if (!record.is_article()) return;
      const auto number = static_cast<std::uint32_t>(texts.size());
      const std::vector<FormId>& forms =
          texts.emplace_back(Text{id, record.text, state.texts.forms(record.text)}).forms;
      for (std::uint32_t at = 0; at < forms.size(); ++at) {
        const WordId word = table.word(forms[at]);
        if (word != kNo<WordId>) places[raw(word)].push_back({record.content.low + at * kSpread, number, at});
      }
    });
  }

  std::vector<Text> texts;
  std::vector<std::vector<Place>> places;
};

}  // namespace

FormTable::FormTable(const Catalogue& catalogue) : words_(catalogue.forms().size(), kNo<WordId>) {
  catalogue.for_each_form([&](FormId form, const FormEntry& entry) { words_[raw(form)] = entry.word; });
}

const FormTable& form_table(const State& state) {
  return state.memo.get<FormTable>([&] { return FormTable(state.catalogue); });
}

std::string_view written(const State& state, FormId form) {
  return form == kSentenceBreak ? "\n" : state.catalogue.forms().text(form);
}

std::string written(const State& state, std::span<const FormId> forms) {
  std::string text;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (i > 0 && forms[i] != kSentenceBreak && forms[i - 1] != kSentenceBreak) text += ' ';
    text += written(state, forms[i]);
  }
  return text;
}

void for_each_occurrence(const State& state, WordId word, std::size_t limit, std::size_t reach,
                         const std::function<void(const Occurrence&)>& visit) {
  const DecodedTexts& all = state.memo.get<DecodedTexts>([&] { return DecodedTexts(state); });
  if (raw(word) >= all.places.size()) return;
  std::vector<DecodedTexts::Place> places = all.places[raw(word)];
  const auto last = places.begin() + static_cast<std::ptrdiff_t>(std::min(limit, places.size()));
  std::ranges::nth_element(places, last, {}, &DecodedTexts::Place::lot);
  places.erase(last, places.end());
  std::ranges::sort(places, {}, &DecodedTexts::Place::lot);
  for (const auto [lot, number, at] : places) {
    const auto& [article, text, forms] = all.texts[number];
    const std::size_t first = at - std::min<std::size_t>(at, reach);
    const std::size_t end = std::min(forms.size(), at + reach + 1);
    visit({article, text, std::span(forms).subspan(first, end - first), at - first});
  }
}

}  // namespace freshet
