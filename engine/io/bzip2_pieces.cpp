#include "engine/io/bzip2_pieces.hpp"

#include <array>

namespace freshet {
namespace {

constexpr std::uint64_t kBlockMagic = 0x314159265359;
constexpr std::uint64_t kTrailerMagic = 0x177245385090;
/// A magic number touches at most this many bytes.
constexpr std::size_t kMagicSpan = 7;
/// A block has at most 900,000 symbols of 20 bits.
constexpr std::size_t kMaxPieceBytes = 4 << 20;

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

}  // namespace

bool is_bzip2(std::string_view head) {
  return head.size() >= 4 && head.starts_with("BZh") && head[3] >= '1' && head[3] <= '9';
}

bool Bzip2Piece::is_block() const { return bits_at(bytes, first_bit % 8, kBzip2MagicBits) == kBlockMagic; }

std::uint32_t Bzip2Piece::checksum() const {
  return static_cast<std::uint32_t>(bits_at(bytes, first_bit % 8 + kBzip2MagicBits, kBzip2ChecksumBits));
}

std::optional<std::string_view> Bzip2Piece::after_trailer() const {
  const std::size_t size = (first_bit % 8 + kBzip2MagicBits + kBzip2ChecksumBits + 7) / 8;
  if (bytes.size() < size) return std::nullopt;
  return std::string_view(bytes).substr(size);
}

void Bzip2Piece::join(const Bzip2Piece& next) {
  bytes.resize(next.first_bit / 8 - first_bit / 8);
  bytes += next.bytes;
  end_bit = next.end_bit;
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
      if (const std::uint64_t bits = bits_at(data_, bit, kBzip2MagicBits);
          bits == kBlockMagic || bits == kTrailerMagic) {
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
  if (first_bit_) piece = {*first_bit_, end_bit, data_.substr(0, (end_bit + 7) / 8 - dropped_)};
  const std::size_t passed = end_bit / 8 - dropped_;
  data_.erase(0, passed);
  dropped_ += passed;
  searched_ -= passed;
  first_bit_ = end_bit;
  return piece;
}

}  // namespace freshet
