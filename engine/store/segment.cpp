#include "engine/store/segment.hpp"

namespace freshet {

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

}  // namespace freshet
