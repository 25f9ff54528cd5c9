#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "engine/io/byte_source.hpp"
#include "engine/io/bzip2_block.hpp"

namespace freshet {

/// Threads on loan. By default there is only the caller's.
struct Workers {
  unsigned count = 1;
  std::function<void(std::function<void()>)> run = [](const std::function<void()>& task) { task(); };
};

/// Decodes the blocks of one or many bzip2 streams in parallel. It hands over no text whose checksum is wrong.
class Bzip2Source final : public ByteSource {
 public:
  enum class Start { kAtHeader, kAnywhere };

  /// From kAnywhere, the text starts with the first whole block.
  Bzip2Source(std::unique_ptr<Lookahead> source, Workers workers, Start start = Start::kAtHeader);

  /// Returns the text of one block at most.
  std::size_t read(std::span<char> into) override;

  /// Where the block of the last read() starts, in bytes of the source.
  std::uint64_t block_offset() const noexcept { return block_offset_; }

 private:
  struct Job {
    std::shared_ptr<const Bzip2Piece> piece;
    std::future<Bzip2Block> block;  ///< Not valid for a trailer.
  };

  std::optional<Job> next_job();
  void read_ahead();
  void start(Bzip2Piece piece);
  void take_block(Job job);
  void take_trailer(const Bzip2Piece& trailer);
  [[noreturn]] void fail_at(std::uint64_t bit) const;

  std::unique_ptr<Lookahead> source_;
  Workers workers_;
  Bzip2Splitter splitter_;
  std::deque<Job> jobs_;
  std::size_t window_ = 1;  ///< Of jobs. It starts small, so that a look at the first bytes is cheap.
  bool source_ended_ = false;
  std::exception_ptr source_failure_;

  std::string text_;
  std::string_view unread_;
  std::uint64_t block_offset_ = 0;
  std::optional<std::uint64_t> expected_bit_;     ///< Of the first piece.
  std::optional<std::uint64_t> junk_before_bit_;  ///< Set when the last block was not followed by a magic number.
  std::optional<std::uint32_t> stream_checksum_;  ///< Unknown in a stream that was entered midway.
  bool may_end_ = false;
};

}  // namespace freshet
