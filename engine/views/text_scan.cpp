#include "engine/views/text_scan.hpp"

#include "engine/store/phrases.hpp"
#include "operators/names.hpp"

namespace freshet {
namespace {

bool opens_sentence(std::string_view gap) {
  const auto has = [&](std::string_view mark) { return gap.find(mark) != std::string_view::npos; };
  return gap.find_first_of(":\"'*|=\t") != std::string_view::npos ||
         std::ranges::any_of(std::array{"“", "‘", "„", "«", "»", "—", "•", "¿", "¡"}, has);
}

}  // namespace

TextScan::TextScan(const State& state, Workspace& workspace, const Parallel& parallel)
    : state_(state), parallel_(parallel), forms_(workspace.scratch<ScannedForm>(state.catalogue.forms().size() + 1)) {
  constexpr std::size_t kFormsPerTask = 1 << 15;
  const FormTable& table = form_table(state);
  const bool has_names = capitals_mark_names(state.settings.language);
  forms_.back() = {.word = kNo<WordId>, .parts = true, .opens = true};
  const auto classify = [&](FormId id, std::string_view text) {
    const FormClass form = table[id];
    const FormKind kind = form.kind();
    forms_[raw(id)] = {.word = form.word,
                       .is_content = kind == FormKind::kContent,
                       .is_capital = kind == FormKind::kContent && has_names && letter_case(text) != LetterCase::kSmall,
                       .is_hyphen = kind == FormKind::kGap && text.substr(1) == "-",
                       .parts = form.word == kNo<WordId> && (kind == FormKind::kBreak || !joins_words(text.substr(1))),
                       .opens = kind == FormKind::kBreak || (kind == FormKind::kGap && opens_sentence(text))};
  };
  parallel(forms_.size() - 1, kFormsPerTask, [&](std::size_t begin, std::size_t end) {
    state.catalogue.table(CatalogueTable::kFormTexts).scan(begin, end - 1, [&](Key id, Bytes text) {
      classify(static_cast<FormId>(id), text_of(text));
    });
  });
  for (std::size_t segment = 0; segment < state.texts.segments().size(); ++segment) {
    const LiveSegment& live = state.texts.segments()[segment];
    for (std::uint32_t row = 0; row < live.segment->size(); ++row) {
      if (!live.is_dead(row)) texts_.push_back({segment, row});
    }
  }
}

void TextScan::run(std::uint64_t one_in, const std::function<void(const Batch&)>& task) const {
  constexpr std::uint64_t kWordsPerTask = 1 << 16;
  const std::size_t grain = texts_.size() * kWordsPerTask * one_in / (state_.totals.tokens + 1) + 1;
  parallel_(texts_.size(), grain, [&](std::size_t begin, std::size_t end) {
    task([&](const Visitor& visit) {
      FormDecoder decode;
      for (auto number = static_cast<std::uint32_t>(begin); number < end; ++number) {
        const Segment& segment = *state_.texts.segments()[texts_[number].segment].segment;
        const TextRow& row = segment.row(texts_[number].row);
        if (lot_of(row, 0) <= ~std::uint64_t{0} / one_in) {
          visit({number, row, decode(segment.whole(texts_[number].row).forms)});
        }
      }
    });
  });
}

bool TextScan::stands_alone(std::span<const FormId> forms, std::size_t at) const {
  // Below zero, a place wraps around.
  const auto meets_name = [&](std::size_t direction) {
    for (const std::size_t place : {at + direction, at + 2 * direction}) {
      if (place >= forms.size()) break;
      const ScannedForm& form = (*this)[forms[place]];
      if (form.is_content) return form.is_capital;
      if (form.word == kNo<WordId> && !form.is_hyphen) break;
    }
    return false;
  };
  return !meets_name(1) && !meets_name(~std::size_t{0});
}

}  // namespace freshet
