#include "operators/primitives/hash.hpp"

#include <fmt/core.h>

#include <array>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace freshet {

std::uint64_t hash64(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digester& Digester::add(Bytes field) {
  const XXH128_hash_t own = XXH3_128bits(field.data(), field.size());
  const std::array<std::uint64_t, 4> chain{digest_.low, digest_.high, own.low64, own.high64};
  const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof chain);
  digest_ = {next.low64, next.high64};
  return *this;
}

}  // namespace freshet
