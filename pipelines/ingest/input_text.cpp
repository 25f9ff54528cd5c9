#include "pipelines/ingest/input_text.hpp"

#include <algorithm>

#include "pipelines/http/download.hpp"

namespace freshet::input {
namespace {

class MeteredSource final : public ByteSource {
 public:
  MeteredSource(std::unique_ptr<ByteSource> source, std::function<void(std::size_t)> on_read)
      : ByteSource(source->name()), source_(std::move(source)), on_read_(std::move(on_read)) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = source_->read(into);
    on_read_(size);
    return size;
  }

  bool ready() override { return source_->ready(); }

 private:
  std::unique_ptr<ByteSource> source_;
  std::function<void(std::size_t)> on_read_;
};

std::unique_ptr<Lookahead> stored_bytes(Input& input, std::uint64_t offset, const Access& access) {
  std::unique_ptr<ByteSource> source;
  if (input.kind == Input::Kind::kUrl) {
    auto download = std::make_unique<http::Download>(input.location, offset, access.on_wait);
    input.size = download->size();
    input.version = download->version();
    source = std::move(download);
  } else {
    auto file = std::make_unique<FileSource>(input.location, access.on_wait);
    if (offset > 0) file->seek(offset);
    source = std::move(file);
  }
  return std::make_unique<Lookahead>(std::make_unique<MeteredSource>(std::move(source), access.on_read));
}

}  // namespace

std::unique_ptr<InputText> InputText::open(Input& input, const Access& access) {
  std::unique_ptr<Lookahead> stored = stored_bytes(input, 0, access);
  const Compression compression = compression_of(*stored);
  return std::unique_ptr<InputText>(new InputText(input, access, compression, std::move(stored), 0, std::nullopt));
}

InputText::InputText(const Input& input, Access access, Compression compression, std::unique_ptr<Lookahead> stored,
                     std::uint64_t offset, std::optional<Place> to)
    : ByteSource(stored->name()),
      input_(input),
      access_(std::move(access)),
      compression_(compression),
      offset_(offset),
      to_(to) {
  if (compression == Compression::kBzip2) {
    const auto start = offset == 0 ? Bzip2Source::Start::kAtHeader : Bzip2Source::Start::kAnywhere;
    source_ = std::make_unique<Bzip2Source>(std::move(stored), access_.workers, start);
  } else if (compression == Compression::kNone) {
    source_ = std::move(stored);
    if (to) end_position_ = to->offset + to->skip - offset;
  } else {
    source_ = decompressed(std::move(stored));
  }
}

bool InputText::can_seek() const noexcept {
  return input_.size && (compression_ == Compression::kNone || compression_ == Compression::kBzip2);
}

std::unique_ptr<InputText> InputText::between(Place from, std::optional<Place> to) const {
  Input reopened = input_;
  std::unique_ptr<Lookahead> stored = stored_bytes(reopened, from.offset, access_);
  if (reopened.version != input_.version) fail("the file changed while it was being read; run the command again");
  std::unique_ptr<InputText> text(new InputText(input_, access_, compression_, std::move(stored), from.offset, to));
  text->discard(from.skip);
  return text;
}

std::size_t InputText::read(std::span<char> into) {
  if (position_ == end_position_) return 0;
  std::size_t size = source_->read(into);
  if (size > 0 && compression_ == Compression::kBzip2 && !end_position_) note_block();
  if (end_position_) size = std::min(size, *end_position_ - position_);
  position_ += size;
  return size;
}

void InputText::note_block() {
  const std::uint64_t offset = offset_ + static_cast<const Bzip2Source&>(*source_).block_offset();
  if (offset != marks_.back().offset) marks_.push_back({position_, offset});
  if (to_ && offset >= to_->offset) end_position_ = position_ + to_->skip;
}

Place InputText::place_of(std::uint64_t position) {
  // One byte back, since a server refuses a range that starts at the end of its file.
  if (compression_ == Compression::kNone && position > 0) return {offset_ + position - 1, 1};
  while (marks_.size() > 1 && marks_[1].position <= position) marks_.pop_front();
  return {marks_.front().offset, position - marks_.front().position};
}

}  // namespace freshet::input
