// Tokens must be whole characters, in order, and the same again once they have been joined as a store keeps them.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "operators/text/limits.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tokenize.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace freshet;
  static Tokenizer tokenizer;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::string joined;
  std::vector<std::string_view> words;
  std::size_t end = 0;
  for (const Token& token : tokenizer.split(text)) {
    if (token.start < end || token.length == 0 || token.length > kMaxWordBytes) std::abort();
    end = token.start + token.length;
    if (end > size || !is_utf8(token.in(text))) std::abort();
    if (!words.empty()) joined += token.after_break ? '\n' : ' ';
    joined += words.emplace_back(token.in(text));
  }
  const auto in_joined = [&](const Token& token) { return token.in(joined); };
  if (!std::ranges::equal(tokenizer.split_joined(joined), words, {}, in_joined)) std::abort();
  if (is_utf8(text) && !is_utf8(normalize_link(text, false))) std::abort();
  return 0;
}
