// Compressed bytes, UTF-16 and lines. What libbz2 makes of the input must come back, and is then damaged.

#include <bzlib.h>

#include <cstdint>
#include <cstdlib>

#include "engine/io/decoding.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/memory_source.hpp"
#include "freshet/errors.hpp"

namespace freshet {
namespace {

std::unique_ptr<Lookahead> unpacked(std::string bytes) {
  return decompressed(std::make_unique<MemorySource>(std::move(bytes)));
}

std::string bzip2(std::string text) {
  std::string packed(2 * text.size() + 1000, '\0');
  auto size = static_cast<unsigned>(packed.size());
  BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), static_cast<unsigned>(text.size()), 1, 0, 0);
  return packed.substr(0, size);
}

void read_lines(const std::string& bytes) try {
  LineReader reader(unpacked(bytes));
  for (int lines = 0; lines < 1000 && reader.next();) ++lines;
} catch (const InputError&) {
  // Refusing is right.
}

/// As a shard or a resumed run does.
void read_from_the_middle(const std::string& packed) try {
  auto rest = std::make_unique<Lookahead>(std::make_unique<MemorySource>(packed.substr(1)));
  Bzip2Source(std::move(rest), {}, Bzip2Source::Start::kAnywhere).discard(packed.size());
} catch (const InputError&) {
  // Refusing is right.
}

}  // namespace
}  // namespace freshet

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  freshet::read_lines(bytes);
  std::string packed = freshet::bzip2(bytes);
  if (freshet::unpacked(packed)->peek(size + 1) != bytes) std::abort();
  if (size >= 3) packed[(data[0] << 8 | data[1]) % packed.size()] ^= static_cast<char>(data[2]);
  size % 2 == 0 ? freshet::read_lines(packed) : freshet::read_from_the_middle(packed);
  return 0;
}
