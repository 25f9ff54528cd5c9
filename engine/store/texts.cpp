#include "engine/store/texts.hpp"

#include <algorithm>

namespace freshet {
namespace {

// Calls visit(segment, reader) for each live text that has the word, until it returns false.
template <class Visit>
void for_each_posting(std::span<const LiveSegment> segments, WordId word, Visit visit) {
  for (const LiveSegment& live : segments) {
    const auto list = live.segment->postings().find(raw(word));
    if (!list) continue;
    for (PostingReader reader(*list); reader.next();) {
      if (!live.is_dead(reader.row()) && !visit(*live.segment, reader)) return;
    }
  }
}

}  // namespace

Texts::Place Texts::locate(TextId text) const {
  const auto first_text = [](const LiveSegment& live) { return live.segment->row(0).id; };
  const auto live = std::ranges::upper_bound(segments_, text, {}, first_text) - 1;
  std::uint32_t low = 0;
  for (std::uint32_t high = live->segment->size(); low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    live->segment->row(middle).id < text ? low = middle + 1 : high = middle;
  }
  return {static_cast<std::size_t>(live - segments_.begin()), low};
}

std::vector<FormId> Texts::forms(TextId text) const {
  const Place place = locate(text);
  return decode_forms(segments_[place.segment].segment->forms(place.row));
}

Bytes Texts::encoded_terms(TextId text) const {
  const Place place = locate(text);
  return segments_[place.segment].segment->terms(place.row);
}

std::vector<Term> Texts::terms(TextId text) const {
  std::vector<Term> found;
  for_each_term(encoded_terms(text), [&](Term term) { found.push_back(term); });
  return found;
}

std::vector<Posting> Texts::postings(WordId word) const {
  std::vector<Posting> found;
  for_each_posting(segments_, word, [&](const Segment& segment, const PostingReader& reader) {
    const TextRow& row = segment.row(reader.row());
    found.push_back({row.article, reader.count(), row.tokens});
    return true;
  });
  return found;
}

void Texts::accumulate(WordId word, RowAccumulator& row, Sample sample) const {
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;  // Spreads any run of places evenly.
  const auto highest = static_cast<std::uint32_t>(~0U / sample.one_in);
  std::uint64_t added = 0;
  for_each_posting(segments_, word, [&](const Segment& segment, PostingReader& reader) {
    const std::span<const Context> text = segment.contexts(reader.row());
    const std::uint16_t weight = row.weight_for(reader.count());
    for (std::uint32_t i = reader.count(); i > 0; --i) {
      const std::uint32_t position = reader.position();
      if (static_cast<std::uint32_t>(position + text.size()) * kGoldenRatio > highest) continue;
      row.add(text, position, weight);
      ++added;
    }
    return added < sample.limit;
  });
}

}  // namespace freshet
