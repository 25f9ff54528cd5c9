#include "engine/store/occurrences.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/store/format_1.hpp"

namespace freshet {
namespace {

struct DrawnOccurrence {
  double lot;  // From 0 to 1.
  const Segment* segment;
  std::uint32_t row;
  std::uint32_t position;
};

double offset_of(const TextRow& row) { return static_cast<double>(lot_of(row, 0) >> 11) * 0x1p-53; }

// Each text's offset_of() in 256ths, which stay in the cache while a long list is read.
struct RoughOffsets {
  explicit RoughOffsets(const Segment& segment) {
    for (const TextRow& row : segment.rows()) by_row.push_back(static_cast<std::uint8_t>(lot_of(row, 0) >> 56));
  }

  std::vector<std::uint8_t> by_row;
};

// Draws the occurrences with the lowest lots. Those of one text have evenly spaced lots, from its offset on, so one
// comparison passes over most texts.
class Draw {
 public:
  Draw(double highest, std::size_t limit, const std::function<bool(ArticleId)>& within)
      : highest_(highest), limit_(limit), within_(within) {}

  // In order of lot.
  std::vector<DrawnOccurrence> from(const Texts& texts, WordId word) && {
    for (const LiveSegment& live : texts.segments()) {
      if (const auto reader = live.segment->postings(word)) from_list(live, *reader);
    }
    keep_lowest();
    std::ranges::sort(drawn_, {}, &DrawnOccurrence::lot);
    return std::move(drawn_);
  }

 private:
  void from_list(const LiveSegment& live, PostingReader reader) {
    const Segment& segment = *live.segment;
    const std::uint8_t* const offsets =
        segment.memo.get<RoughOffsets>([&] { return RoughOffsets(segment); }).by_row.data();
    for (double reach = 256 * highest_; reader.next();) {
      if (offsets[reader.row()] > reach * reader.count() || live.is_dead(reader.row())) continue;
      from_text(segment, reader);
      reach = 256 * highest_;
    }
  }

  void from_text(const Segment& segment, PostingReader& reader) {
    constexpr std::uint64_t kPrimeStride = 2'654'435'761;  // It shuffles any smaller number of places.
    const TextRow& row = segment.row(reader.row());
    if (within_ && !within_(row.article)) return;
    const std::uint32_t count = reader.count();
    const double offset = offset_of(row);
    positions_.clear();
    for (std::uint32_t turn = 0; turn < count && (turn + offset) / count <= highest_; ++turn) {
      const std::size_t number = (row.seed + turn * kPrimeStride) % count;
      while (positions_.size() <= number) positions_.push_back(reader.position());
      drawn_.push_back({(turn + offset) / count, &segment, reader.row(), positions_[number]});
    }
    if (drawn_.size() / 2 > limit_) keep_lowest();
  }

  void keep_lowest() {
    if (drawn_.size() <= limit_) return;
    std::ranges::nth_element(drawn_, drawn_.begin() + static_cast<std::ptrdiff_t>(limit_), {}, &DrawnOccurrence::lot);
    highest_ = drawn_[limit_].lot;
    drawn_.resize(limit_);
  }

  double highest_;
  std::size_t limit_;
  const std::function<bool(ArticleId)>& within_;
  std::vector<DrawnOccurrence> drawn_;
  std::vector<std::uint32_t> positions_;  // Of the text in hand, as far as they have been read.
};

// A frequent word's count tells how low a lot has to be, which spares reading most of its positions.
std::vector<DrawnOccurrence> draw_occurrences(const State& state, WordId word, std::size_t limit,
                                              const std::function<bool(ArticleId)>& within) {
  constexpr double kDeviations = 3;  // Of the number drawn, so that it is seldom too few.
  const auto count = static_cast<double>(state.catalogue.word(word).count);
  const double enough = static_cast<double>(limit) + kDeviations * std::sqrt(static_cast<double>(limit));
  if (!within && enough < count) {
    auto drawn = Draw(enough / count, limit, within).from(state.texts, word);
    if (drawn.size() == limit) return drawn;
  }
  return Draw(1, limit, within).from(state.texts, word);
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

  // Nearly all the time goes on waiting for memory. So bytes are fetched well ahead, and their forms' classes one
  // ahead.
  std::array<FormDecoder, 2> decoders;
  const auto decode = [&](std::size_t i) {
    if (i + kAhead < drawn.size()) {
      const Bytes ahead = excerpts[i + kAhead].forms;
      for (const std::byte* line : {&ahead.front(), &ahead[ahead.size() / 2], &ahead.back()}) __builtin_prefetch(line);
    }
    const std::span<const FormId> forms = decoders[i % 2](i < drawn.size() ? excerpts[i].forms : Bytes());
    for (const FormId form : forms) table.prefetch(form);
    return forms;
  };
  std::span<const FormId> decoded = decode(0);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const std::span<const FormId> forms = std::exchange(decoded, decode(i + 1));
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
