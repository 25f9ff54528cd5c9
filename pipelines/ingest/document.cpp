#include "pipelines/ingest/document.hpp"

#include "pipelines/formats/detection.hpp"
#include "pipelines/ingest/cutter.hpp"

namespace freshet::input {
namespace {

std::optional<std::string_view> peek_record(Lookahead& text, const Format& format) {
  for (std::size_t wanted = 1; wanted <= 2 * kMaxRecordBytes;) {
    const std::string_view bytes = text.peek(wanted);
    if (const std::size_t size = format.record_size(bytes); size != std::string_view::npos) {
      return bytes.substr(0, size);
    }
    if (bytes.size() < wanted) return std::nullopt;
    wanted = 2 * bytes.size();
  }
  text.fail(oversized_cause());
}

}  // namespace

Document::Document(std::unique_ptr<Lookahead> bytes, InputText* origin, const std::string& path,
                   const ReadOptions& options) {
  const Lookahead* const unconverted = bytes.get();
  text_ = as_utf8(std::move(bytes));
  format_ = detect_format(*text_, path, options);
  if (origin != nullptr && origin->can_seek() && text_.get() == unconverted) {
    origin_ = origin;
    start_ = origin->position() - text_->peek(0).size();
  }
}

std::optional<Place> Document::boundary_after(std::uint64_t offset) const {
  Lookahead text(origin_->between({offset}, std::nullopt));
  Place place{offset};
  for (bool is_whole = false; const auto record = peek_record(text, *format_); is_whole = true) {
    place.skip += record->size();
    const std::string_view content = trim_record(*record);
    if (is_whole && !content.empty() && !format_->is_prelude(content)) return place;
    text.skip(record->size());
  }
  return std::nullopt;
}

void Document::confine(Place from, std::optional<Place> to) {
  if (origin_ == nullptr) {
    text_->discard(from.skip);
  } else {
    std::unique_ptr<InputText> part = origin_->between(from, to);
    origin_ = part.get();
    text_ = std::make_unique<Lookahead>(std::move(part));
  }
  start_ = from.skip;
}

Place Document::place_after(std::uint64_t size) {
  return origin_ == nullptr ? Place{0, start_ + size} : origin_->place_of(start_ + size);
}

}  // namespace freshet::input
