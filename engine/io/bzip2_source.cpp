#include "engine/io/bzip2_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

constexpr std::size_t kHeaderBytes = 4;
/// Keeps every worker busy while the reader waits for the oldest block. Trailers count too.
constexpr std::size_t kJobsPerWorker = 6;
constexpr std::string_view kTruncated = "the bzip2 data is truncated";

}  // namespace

Bzip2Source::Bzip2Source(std::unique_ptr<Lookahead> source, Workers workers, Start start)
    : ByteSource(source->name()), source_(std::move(source)), workers_(std::move(workers)) {
  if (start == Start::kAtHeader) {
    expected_bit_ = kHeaderBytes * 8;
    stream_checksum_ = 0;
  } else {
    may_end_ = true;
  }
}

std::size_t Bzip2Source::read(std::span<char> into) {
  while (unread_.empty()) {
    std::optional<Job> job = next_job();
    if (!job && !may_end_) fail(kTruncated);
    if (!job) return 0;
    if (junk_before_bit_) fail_at(*junk_before_bit_);
    if (expected_bit_ && std::exchange(expected_bit_, std::nullopt) != job->piece->first_bit) fail_at(0);
    if (job->block.valid()) {
      take_block(std::move(*job));
    } else {
      take_trailer(*job->piece);
    }
  }
  return move_bytes(unread_, into);
}

std::optional<Bzip2Source::Job> Bzip2Source::next_job() {
  try {
    read_ahead();
  } catch (const InputError&) {
    source_failure_ = std::current_exception();
    source_ended_ = true;
  }
  if (jobs_.empty() && source_failure_) std::rethrow_exception(source_failure_);
  if (jobs_.empty()) return std::nullopt;
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  window_ = std::min(window_ * 2, kJobsPerWorker * workers_.count);
  return job;
}

void Bzip2Source::read_ahead() {
  while (!source_ended_ && jobs_.size() < window_) {
    if (auto piece = splitter_.next()) {
      start(std::move(*piece));
    } else if (!jobs_.empty() && !source_->ready()) {
      return;
    } else if (const std::string_view data = source_->peek(1); !data.empty()) {
      splitter_.append(data);
      source_->skip(data.size());
    } else {
      source_ended_ = true;
      if (auto last = splitter_.rest()) start(std::move(*last));
    }
  }
}

void Bzip2Source::start(Bzip2Piece piece) {
  Job job{std::make_shared<const Bzip2Piece>(std::move(piece))};
  if (job.piece->is_block()) {
    auto task =
        std::make_shared<std::packaged_task<Bzip2Block()>>([block = job.piece] { return decode_block(*block); });
    job.block = task->get_future();
    workers_.run([task] { (*task)(); });
  }
  jobs_.push_back(std::move(job));
}

void Bzip2Source::take_block(Job job) {
  Bzip2Block block = job.block.get();
  if (block.state == Bzip2Block::State::kIncomplete) {
    // One large dump in a thousand has a magic number inside a block, by chance.
    const std::optional<Job> next = next_job();
    if (!next) fail(kTruncated);
    Bzip2Piece whole = *job.piece;
    whole.join(*next->piece);
    block = decode_block(whole);
  }
  if (block.text.empty()) fail_at(job.piece->first_bit);
  if (block.state == Bzip2Block::State::kFollowedByJunk) junk_before_bit_ = job.piece->end_bit;
  if (stream_checksum_) stream_checksum_ = std::rotl(*stream_checksum_, 1) ^ job.piece->checksum();
  text_ = std::move(block.text);
  unread_ = text_;
  block_offset_ = job.piece->first_bit / 8;
  may_end_ = false;
}

void Bzip2Source::take_trailer(const Bzip2Piece& trailer) {
  const std::optional<std::string_view> after = trailer.after_trailer();
  if (!after) fail(kTruncated);
  const bool header_follows = after->size() == kHeaderBytes && is_bzip2(*after);
  if (!after->empty() && !header_follows) fail_at(trailer.first_bit);
  if (stream_checksum_.value_or(trailer.checksum()) != trailer.checksum()) fail_at(trailer.first_bit);
  stream_checksum_ = 0;
  may_end_ = !header_follows;
}

void Bzip2Source::fail_at(std::uint64_t bit) const {
  fail(fmt::format("the bzip2 data is damaged near byte {}", bit / 8));
}

}  // namespace freshet
