#include "pipelines/ingest/cutter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/flow/input_batch.hpp"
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
  capacity_ = std::clamp(2 * rest.size(), kBatchBytes, kMaxRecordBytes);
  std::shared_ptr<char[]> buffer = padded_memory(capacity_);
  filled_ = rest.copy(buffer.get(), rest.size());
  taken_ = 0;
  buffer_ = std::move(buffer);
}

Chunk Cutter::take() {
  if (in_oversized_) pass_oversized();
  std::vector<RawRecord> records;
  for (std::size_t size = 0; !in_oversized_ && (size = format_.record_size(pending())) != kNowhere;) {
    const std::string_view record = trim_record(pending().substr(0, size));
    if (format_.is_prelude(record) && !starts_with_whole_record(pending().substr(size), format_)) break;
    if (const RawRecord passed = pass_record(size); !record.empty()) records.push_back(passed);
  }
  Chunk chunk = chunk_of(std::move(records));
  if (pending().size() == kMaxRecordBytes) {
    if (format_.terminator().empty()) {
      throw InputError(fmt::format("{}:{}: {}", source_.name(), line_, oversized_cause()));
    }
    for (std::size_t prelude = 0; (prelude = format_.record_size(pending())) != kNowhere;) pass(prelude);
    chunk.oversized_line = line_;
    pass_oversized();
  }
  return chunk;
}

Chunk Cutter::take_rest() try {
  if (in_oversized_) return {};
  std::vector<RawRecord> records;
  if (const std::size_t prelude = format_.record_size(pending()); prelude != kNowhere) {
    records.push_back(pass_record(prelude));
  }
  if (format_.is_last_record(trim_record(pending()))) records.push_back(pass_record(pending().size()));
  if (!records.empty() && format_.is_prelude(records.back().text)) {
    throw InputError("the dump is truncated: its last action has no document");
  }
  return chunk_of(std::move(records));
} catch (const InputError& error) {
  throw InputError(fmt::format("{}:{}: {}", source_.name(), line_, error.what()));
}

void Cutter::pass(std::size_t size) {
  line_ += line_ends_in(pending().substr(0, size));
  taken_ += size;
  position_ += size;
}

void Cutter::pass_oversized() {
  const std::size_t size = format_.record_size(pending());
  in_oversized_ = size == kNowhere;
  // A terminator may have begun in the last bytes.
  pass(in_oversized_ ? pending().size() - std::min(pending().size(), format_.terminator().size() - 1) : size);
}

RawRecord Cutter::pass_record(std::size_t size) {
  const std::string_view text = trim_record(pending().substr(0, size));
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

std::string oversized_cause() {
  return fmt::format("the record is longer than the limit of {} MiB", kMaxRecordBytes >> 20);
}

}  // namespace freshet::input
