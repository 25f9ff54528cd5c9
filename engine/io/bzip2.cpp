#include "engine/io/bzip2.hpp"

#include <bzlib.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

constexpr unsigned kMagicBits = 48;
constexpr unsigned kChecksumBits = 32;
constexpr std::uint64_t kBlockMagic = 0x314159265359;
constexpr std::uint64_t kTrailerMagic = 0x177245385090;
/// A magic number touches at most this many bytes.
constexpr std::size_t kMagicSpan = 7;
/// A block has at most 900,000 symbols of 20 bits.
constexpr std::size_t kMaxPieceBytes = 4 << 20;

constexpr std::size_t kHeaderBytes = 4;
/// Keeps every worker busy while the reader waits for the oldest block. Trailers count too.
constexpr std::size_t kPiecesPerWorker = 6;
constexpr std::string_view kTruncated = "the bzip2 data is truncated";

/// Bits past the end read as zeros.
std::uint64_t bits_at(std::string_view data, std::uint64_t bit, unsigned count) {
  std::uint64_t window = 0;
  for (std::size_t at = bit / 8; at < bit / 8 + 8; ++at) {
    window = window << 8 | (at < data.size() ? static_cast<std::uint8_t>(data[at]) : 0);
  }
  return window << bit % 8 >> (64 - count);
}

/// One bit for each pair of bytes that can come right after the byte in which a magic number starts.
constexpr auto kLeads = [] {
  std::array<std::uint64_t, (1 << 16) / 64> leads{};
  for (const std::uint64_t magic : {kBlockMagic, kTrailerMagic}) {
    for (unsigned shift = 0; shift < 8; ++shift) {
      const auto pair = static_cast<std::uint16_t>(magic >> (24 + shift));
      leads[pair / 64] |= std::uint64_t{1} << pair % 64;
    }
  }
  return leads;
}();

/// Tapes, some versions of tar and preallocated downloads leave zeros after a stream.
bool is_padding(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

/// A stream of that one block: a header, and the block's bits moved to a byte's start. libbz2 has checked the block's
/// checksum by the time that it asks for more, so the stream needs no trailer.
std::string as_stream(const Bzip2Piece& block) {
  const unsigned shift = block.first_bit % 8;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(block.bytes.c_str());
  std::string stream = "BZh9" + block.bytes;
  for (std::size_t at = 0; at < block.bytes.size(); ++at) {
    stream[kHeaderBytes + at] = static_cast<char>(bytes[at] << shift | bytes[at + 1] >> (8 - shift));
  }
  return stream;
}

}  // namespace

bool is_bzip2(std::string_view head) {
  return head.size() >= 4 && head.starts_with("BZh") && head[3] >= '1' && head[3] <= '9';
}

bool Bzip2Piece::is_block() const { return bits_at(bytes, first_bit % 8, kMagicBits) == kBlockMagic; }

std::string Bzip2Piece::decode() const {
  constexpr std::size_t kUsualTextBytes = 1 << 20;
  std::string input = as_stream(*this);
  bz_stream stream{.next_in = input.data(), .avail_in = static_cast<unsigned>(input.size())};
  if (BZ2_bzDecompressInit(&stream, /*verbosity=*/0, /*small=*/0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> closer(&stream, BZ2_bzDecompressEnd);
  // With no room for text, the first call decodes the block's symbols and goes no further.
  int status = BZ2_bzDecompress(&stream);
  // Bytes left over are a block or a trailer whose magic number is damaged.
  if (std::exchange(stream.avail_in, 0) > 1) return {};
  std::string text;
  while (status == BZ_OK && stream.avail_out == 0) {
    const std::size_t filled = text.size();
    text.resize(std::max(2 * filled, kUsualTextBytes));
    stream.next_out = text.data() + filled;
    stream.avail_out = static_cast<unsigned>(text.size() - filled);
    status = BZ2_bzDecompress(&stream);
  }
  if (status == BZ_MEM_ERROR) throw std::bad_alloc();
  text.resize(status == BZ_OK ? stream.total_out_lo32 : 0);
  return text;
}

std::uint32_t Bzip2Piece::checksum() const {
  return static_cast<std::uint32_t>(bits_at(bytes, first_bit % 8 + kMagicBits, kChecksumBits));
}

std::optional<std::string_view> Bzip2Piece::after_trailer() const {
  const std::size_t size = (first_bit % 8 + kMagicBits + kChecksumBits + 7) / 8;
  if (bytes.size() < size) return std::nullopt;
  return std::string_view(bytes).substr(size);
}

void Bzip2Piece::join(const Bzip2Piece& next) {
  bytes.resize(next.first_bit / 8 - first_bit / 8);
  bytes += next.bytes;
}

std::optional<Bzip2Piece> Bzip2Splitter::next() {
  while (const auto magic = find_magic()) {
    if (auto piece = cut(*magic)) return piece;
  }
  return searched_ > kMaxPieceBytes ? cut((dropped_ + searched_) * 8) : std::nullopt;
}

std::optional<Bzip2Piece> Bzip2Splitter::rest() {
  if (data_.empty()) return std::nullopt;
  searched_ = data_.size();
  return cut((dropped_ + data_.size()) * 8);
}

std::optional<std::uint64_t> Bzip2Splitter::find_magic() {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(data_.data());
  std::size_t at = searched_;
  for (; at + kMagicSpan <= data_.size(); ++at) {
    const unsigned pair = bytes[at + 1] << 8 | bytes[at + 2];
    if ((kLeads[pair / 64] >> pair % 64 & 1) == 0) continue;
    for (std::uint64_t bit = at * 8; bit < at * 8 + 8; ++bit) {
      if (const std::uint64_t bits = bits_at(data_, bit, kMagicBits); bits == kBlockMagic || bits == kTrailerMagic) {
        searched_ = at + 1;
        return dropped_ * 8 + bit;
      }
    }
  }
  searched_ = at;
  return std::nullopt;
}

std::optional<Bzip2Piece> Bzip2Splitter::cut(std::uint64_t end_bit) {
  std::optional<Bzip2Piece> piece;
  if (first_bit_) piece = {*first_bit_, data_.substr(0, (end_bit + 7) / 8 - dropped_)};
  const std::size_t passed = end_bit / 8 - dropped_;
  data_.erase(0, passed);
  dropped_ += passed;
  searched_ -= passed;
  first_bit_ = end_bit;
  return piece;
}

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
    std::optional<Decoding> next = next_piece();
    if (!next && !may_end_) fail(kTruncated);
    if (!next) return 0;
    const Bzip2Piece& piece = *next->piece;
    if (expected_bit_ && std::exchange(expected_bit_, std::nullopt) != piece.first_bit) fail_at(0);
    if (piece.is_block()) {
      take_block(std::move(*next));
    } else if (!in_padding_ || !is_padding(piece.bytes)) {
      take_trailer(piece);
    }
  }
  return move_bytes(unread_, into);
}

std::optional<Bzip2Source::Decoding> Bzip2Source::next_piece() {
  try {
    read_ahead();
  } catch (const InputError&) {
    source_failure_ = std::current_exception();
    source_ended_ = true;
  }
  if (ahead_.empty() && source_failure_) std::rethrow_exception(source_failure_);
  if (ahead_.empty()) return std::nullopt;
  Decoding oldest = std::move(ahead_.front());
  ahead_.pop_front();
  window_ = std::min(window_ * 2, kPiecesPerWorker * workers_.count);
  return oldest;
}

void Bzip2Source::read_ahead() {
  while (!source_ended_ && ahead_.size() < window_) {
    if (auto piece = splitter_.next()) {
      start(std::move(*piece));
    } else if (!ahead_.empty() && !source_->ready()) {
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
  Decoding decoding{std::make_shared<const Bzip2Piece>(std::move(piece))};
  if (decoding.piece->is_block()) {
    auto task =
        std::make_shared<std::packaged_task<std::string()>>([block = decoding.piece] { return block->decode(); });
    decoding.text = task->get_future();
    workers_.run([task] { (*task)(); });
  }
  ahead_.push_back(std::move(decoding));
}

void Bzip2Source::take_block(Decoding block) {
  text_ = block.text.get();
  if (text_.empty()) {
    // One large dump in a thousand has a magic number inside a block, by chance.
    const std::optional<Decoding> next = next_piece();
    if (!next) fail(kTruncated);
    Bzip2Piece whole = *block.piece;
    whole.join(*next->piece);
    text_ = whole.decode();
  }
  if (text_.empty()) fail_at(block.piece->first_bit);
  if (stream_checksum_) stream_checksum_ = std::rotl(*stream_checksum_, 1) ^ block.piece->checksum();
  unread_ = text_;
  block_offset_ = block.piece->first_bit / 8;
  may_end_ = in_padding_ = false;
}

void Bzip2Source::take_trailer(const Bzip2Piece& trailer) {
  std::optional<std::string_view> after = trailer.after_trailer();
  if (!after) fail(kTruncated);
  if (stream_checksum_.value_or(trailer.checksum()) != trailer.checksum()) fail_at(trailer.first_bit);
  stream_checksum_ = 0;
  may_end_ = in_padding_ = is_padding(*after);
  if (may_end_) return;
  after->remove_prefix(after->find_first_not_of('\0'));
  if (after->size() != kHeaderBytes || !is_bzip2(*after)) fail_at(trailer.first_bit);
}

void Bzip2Source::fail_at(std::uint64_t bit) const {
  fail(fmt::format("the bzip2 data is damaged near byte {}", bit / 8));
}

}  // namespace freshet
