// Tokens must be whole characters, and in order.

#include <cstdint>
#include <cstdlib>

#include "operators/text/limits.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/tokenizer.hpp"
#include "operators/text/unicode.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace freshet;
  static Tokenizer tokenizer;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::size_t end = 0;
  for (const Token& token : tokenizer.split(text)) {
    if (token.start < end || token.length == 0 || token.length > kMaxWordBytes) std::abort();
    end = token.start + token.length;
    if (end > size || !is_utf8(token.in(text))) std::abort();
  }
  if (is_utf8(text) && !is_utf8(normalize_link(text, false))) std::abort();
  return 0;
}
