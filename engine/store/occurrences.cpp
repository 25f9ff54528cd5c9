#include "engine/store/occurrences.hpp"

#include <algorithm>

#include "engine/store/format_1.hpp"

namespace freshet {
namespace {

struct DrawnOccurrence {
  std::uint64_t lot;
  const Segment* segment;
  std::uint32_t row;
  std::uint32_t position;
};

constexpr std::uint64_t kHighestLot = ~std::uint64_t{0};

// The occurrences that draw the lowest lots, up to `highest`, in order.
std::vector<DrawnOccurrence> draw_up_to(std::uint64_t highest, const Texts& texts, WordId word, std::size_t limit,
                                        const std::function<bool(ArticleId)>& within) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // Spreads any run of numbers evenly.
  constexpr std::uint64_t kSeedMixer = 0xD6E8FEB86659FD93;
  std::vector<DrawnOccurrence> drawn;
  const auto keep_lowest = [&] {
    if (drawn.size() <= limit) return;
    std::ranges::nth_element(drawn, drawn.begin() + static_cast<std::ptrdiff_t>(limit), {}, &DrawnOccurrence::lot);
    highest = drawn[limit].lot;
    drawn.resize(limit);
  };
  texts.for_each_posting(word, [&](std::size_t place, PostingReader& reader) {
    const Segment* segment = texts.segments()[place].segment.get();
    const TextRow& row = segment->row(reader.row());
    if (within && !within(row.article)) return true;
    const std::uint64_t seed = (std::uint64_t{row.seed} + row.tokens) * kSeedMixer;
    // A lot goes by the occurrence's number in its text, so only the positions up to those that are drawn are read.
    std::uint32_t read = 0;
    for (std::uint32_t number = 0; number < reader.count(); ++number) {
      const std::uint64_t lot = seed + number * kGoldenRatio;
      if (lot > highest) continue;
      for (; read < number; ++read) reader.position();
      drawn.push_back({lot, segment, reader.row(), reader.position()});
      ++read;
    }
    if (drawn.size() / 2 > limit) keep_lowest();
    return true;
  });
  keep_lowest();
  std::ranges::sort(drawn, {}, &DrawnOccurrence::lot);
  return drawn;
}

// A frequent word's count tells how low a lot has to be, which spares reading most of its positions.
std::vector<DrawnOccurrence> draw_occurrences(const State& state, WordId word, std::size_t limit,
                                              const std::function<bool(ArticleId)>& within) {
  constexpr std::size_t kMargin = 32;
  if (const std::uint64_t count = state.catalogue.word(word).count;
      !within && count / 2 > limit && count / 4 > kMargin) {
    auto drawn = draw_up_to(kHighestLot / count * (limit + limit / 8 + kMargin), state.texts, word, limit, within);
    if (drawn.size() == limit) return drawn;
  }
  return draw_up_to(kHighestLot, state.texts, word, limit, within);
}

// As many content words on each side are at least as many forms.
Excerpt excerpt_around(const DrawnOccurrence& drawn, std::size_t reach) {
  const auto words = static_cast<std::uint32_t>(std::min<std::size_t>(reach, ~0U / 2));
  return drawn.segment->excerpt(drawn.row, drawn.position - std::min(drawn.position, words), drawn.position + words);
}

}  // namespace

std::string_view written(const State& state, FormId form) {
  if (form == format_1::kSentenceBreak) return "\n";
  const std::string_view text = state.catalogue.forms().text(form);
  return is_gap_form(text) ? text.substr(1) : text;
}

std::string written(const State& state, std::span<const FormId> forms) {
  const Dictionary<FormId> dictionary = state.catalogue.forms();
  const std::string sentence_break = gap_form("\n", /*breaks=*/true);
  std::string text;
  bool after_token = false;
  for (const FormId id : forms) {
    const std::string_view form = id == format_1::kSentenceBreak ? sentence_break : dictionary.text(id);
    const bool is_token = !is_gap_form(form);
    if (is_token && after_token) text += ' ';
    text += is_token ? form : form.substr(1);
    after_token = is_token;
  }
  return text;
}

void for_each_occurrence(const State& state, WordId word, std::size_t limit, std::size_t reach,
                         const std::function<void(const Occurrence&)>& visit,
                         const std::function<bool(ArticleId)>& within) {
  constexpr std::size_t kAhead = 8;
  const FormTable& table = form_table(state);
  const std::vector<DrawnOccurrence> drawn = draw_occurrences(state, word, limit, within);
  std::vector<Excerpt> excerpts;
  excerpts.reserve(drawn.size());
  for (const DrawnOccurrence& each : drawn) excerpts.push_back(excerpt_around(each, reach));

  FormDecoder decode;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    if (i + kAhead < drawn.size()) {
      const Bytes ahead = excerpts[i + kAhead].forms;
      for (const std::byte* line : {&ahead.front(), &ahead[ahead.size() / 2], &ahead.back()}) __builtin_prefetch(line);
    }
    const std::span<const FormId> forms = decode(excerpts[i].forms);
    std::size_t end = 0;
    for (std::uint32_t next = excerpts[i].position; next <= drawn[i].position; ++end) {
      next += table[forms[end]].context.words();
    }
    const std::size_t before = std::min(end - 1, reach);
    const std::size_t after = std::min(forms.size() - end, reach);
    const TextRow& row = drawn[i].segment->row(drawn[i].row);
    visit({row.article, row.id, forms.subspan(end - 1 - before, before + 1 + after), before});
  }
}

}  // namespace freshet
