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

Segment::Segment(SharedFile file)
    : file_(std::move(file)),
      rows_(file_->section(raw(SegmentSection::kRows))),
      forms_(file_->section(raw(SegmentSection::kForms))),
      terms_(file_->section(raw(SegmentSection::kTerms))),
      contexts_(file_->section(raw(SegmentSection::kContexts))),
      postings_(*file_, 0) {}

Bytes Segment::forms(std::uint32_t row) const {
  const auto ends = bounds(row);
  return forms_.read(ends[0].forms, ends[1].forms - ends[0].forms);
}

Bytes Segment::terms(std::uint32_t row) const {
  const auto ends = bounds(row);
  return terms_.read(ends[0].terms, ends[1].terms - ends[0].terms);
}

std::uint64_t Segment::weight(std::uint32_t begin, std::uint32_t end) const {
  const auto before = [](const TextRow& at) { return at.forms + at.terms + at.contexts * sizeof(Context); };
  return before(row(end)) - before(row(begin)) + (end - begin) * sizeof(TextRow);
}

TextIndexView Segment::view() const {
  return {array_of<TextRow>(rows_.all()), forms_.all(), terms_.all(), array_of<Context>(contexts_.all())};
}

Texts::Place Texts::locate(TextId text) const {
  const auto first_text = [](const LiveSegment& live) { return live.segment->row(0).id; };
  const auto live = std::ranges::upper_bound(segments_, text, {}, first_text) - 1;
  const Segment& segment = *live->segment;
  const std::size_t row = first_rank(0, segment.size(), [&](std::uint32_t at) { return segment.row(at).id >= text; });
  return {static_cast<std::size_t>(live - segments_.begin()), static_cast<std::uint32_t>(row)};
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
