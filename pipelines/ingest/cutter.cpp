#include "pipelines/ingest/cutter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input {
namespace {

std::shared_ptr<char[]> padded_memory(std::size_t size) {
  std::shared_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(size + kRecordPadding);
  std::fill_n(memory.get() + size, kRecordPadding, ' ');
  return memory;
}

std::uint64_t line_ends_in(std::string_view text) {
  std::uint64_t count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != kNowhere; ++at) ++count;
  return count;
}

bool starts_with_whole_record(std::string_view text, const Format& format) {
  return format.record_size(text.substr(kSpaces.skip(text))) != kNowhere;
}

}  // namespace

bool Cutter::read() {
  if (full()) renew_buffer();
  const std::size_t size = source_.read({buffer_.get() + filled_, capacity_ - filled_});
  filled_ += size;
  return size > 0;
}

void Cutter::renew_buffer() {
  const std::string_view rest = pending();
  // Batches start small, so that a small input is shared among the threads and its first answers come at once.
  const std::size_t batch = std::min<std::uint64_t>(resources_.batch_bytes(), std::max(position_ / 2, kBulkBytes));
  capacity_ = std::clamp(2 * rest.size(), batch, largest_buffer());
  std::shared_ptr<char[]> buffer = padded_memory(capacity_);
  filled_ = rest.copy(buffer.get(), rest.size());
  taken_ = 0;
  buffer_ = std::move(buffer);
}

Chunk Cutter::take() {
  const std::optional<std::uint64_t> oversized_line = overflow_ ? pass_overflow() : std::nullopt;
  std::vector<RawRecord> records;
  for (std::size_t size = 0; !overflow_ && (size = format_.record_size(pending())) != kNowhere;) {
    const std::string_view record = format_.content_of(pending().substr(0, size));
    if (format_.is_prelude(record) && !starts_with_whole_record(pending().substr(size), format_)) break;
    if (const RawRecord passed = pass_record(size); !record.empty()) records.push_back(passed);
  }
  Chunk chunk = chunk_of(std::move(records));
  chunk.oversized_line = oversized_line;
  if (!overflow_ && pending().size() == largest_buffer()) {
    overflow_ = {position_, line_};
    for (std::size_t prelude = 0; (prelude = format_.record_size(pending())) != kNowhere;) pass(prelude);
    chunk.oversized_line = pass_overflow();
  }
  return chunk;
}

Chunk Cutter::take_rest() try {
  if (overflow_ && overflow_->is_reported) return {};
  if (overflow_) throw InputError(resources_.lack_of_room(position_ + pending().size() - overflow_->position).value());
  std::vector<RawRecord> records;
  if (const std::size_t prelude = format_.record_size(pending()); prelude != kNowhere) {
    records.push_back(pass_record(prelude));
  }
  if (format_.is_last_record(format_.content_of(pending()))) records.push_back(pass_record(pending().size()));
  if (!records.empty() && format_.is_prelude(records.back().text)) {
    throw InputError("the dump is truncated: its last action has no document");
  }
  return chunk_of(std::move(records));
} catch (const InputError& error) {
  fail_at(line(), error.what());
}

void Cutter::pass(std::size_t size) {
  line_ += line_ends_in(pending().substr(0, size));
  taken_ += size;
  position_ += size;
}

std::optional<std::uint64_t> Cutter::pass_overflow() {
  const std::string_view terminator = format_.terminator();
  const std::size_t end = terminator.empty() ? kNowhere : format_.record_size(pending());
  const std::uint64_t size = position_ + std::min(end, pending().size()) - overflow_->position;
  const std::uint64_t start = overflow_->line;
  if (size < kMaxRecordBytes && end != kNowhere) fail_at(start, resources_.lack_of_room(size).value());
  // Without a terminator its end cannot be found, so it may be of any size from the buffer's on.
  if (size >= kMaxRecordBytes && terminator.empty()) {
    if (largest_buffer() == kMaxRecordBytes) fail_at(start, oversized_cause());
    fail_at(start, fmt::format("the record is longer than {} MiB; {}", largest_buffer() >> 20,
                               resources_.lack_of_room(kMaxRecordBytes).value()));
  }
  const bool is_news = size >= kMaxRecordBytes && !std::exchange(overflow_->is_reported, true);
  if (end != kNowhere) overflow_.reset();
  // A terminator may have begun in the last bytes.
  const std::size_t kept = std::min(pending().size(), terminator.empty() ? 0 : terminator.size() - 1);
  pass(end != kNowhere ? end : pending().size() - kept);
  return is_news ? std::optional(start) : std::nullopt;
}

void Cutter::fail_at(std::uint64_t line, std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", name_.at(line), cause));
}

RawRecord Cutter::pass_record(std::size_t size) {
  const std::string_view text = format_.content_of(pending().substr(0, size));
  const auto lead = static_cast<std::size_t>(text.data() - pending().data());
  pass(lead);
  const RawRecord record{text, line_};
  pass(size - lead);
  return record;
}

Chunk Cutter::chunk_of(std::vector<RawRecord> records) const {
  if (records.empty()) return {};
  if (full()) return {buffer_, capacity_, std::move(records)};
  // The rest of the buffer is still to be filled, and a few records should not hold all of it.
  const char* const start = records.front().text.data();
  const std::string_view text(start, records.back().text.data() + records.back().text.size());
  std::shared_ptr<char[]> copy = padded_memory(text.size());
  text.copy(copy.get(), text.size());
  for (RawRecord& record : records) record.text = {copy.get() + (record.text.data() - start), record.text.size()};
  return {std::move(copy), text.size(), std::move(records)};
}

std::string InputName::at(std::uint64_t line) const {
  return is_feed ? fmt::format("{}{}row {}", text, text.empty() ? "" : ", ", line - 1)
                 : fmt::format("{}:{}", text, line);
}

std::string oversized_cause() {
  return fmt::format("the record is longer than the limit of {} MiB", kMaxRecordBytes >> 20);
}

}  // namespace freshet::input
