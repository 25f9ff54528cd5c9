#include <charconv>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "corpus.hpp"

namespace {

constexpr std::string_view kUsage = R"(usage: generate-corpus ARTICLES WORDS [SEED]

Writes JSON Lines with Wikipedia's statistics: that many linked articles, and about that many words in all.
Another seed gives the same ids, titles and topics with other text, which makes edits.
)";

constexpr std::size_t kWriteBytes = 1 << 16;  // What a pipe holds.

std::optional<std::uint64_t> positive_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number == 0) return std::nullopt;
  return number;
}

}  // namespace

int main(int argc, char** argv) {
  const auto articles = positive_number(argc > 1 ? argv[1] : "");
  const auto words = positive_number(argc > 2 ? argv[2] : "");
  const auto seed = positive_number(argc > 3 ? argv[3] : "1");
  if (!articles || !words || !seed || argc > 4) {
    std::cerr << kUsage;
    return 2;
  }

  freshet::generator::Corpus corpus(*articles, *words, *seed);
  std::string lines;
  for (std::uint64_t id = 1; id <= *articles && std::cout; ++id) {
    corpus.append_article(id, lines);
    if (lines.size() < kWriteBytes) continue;
    std::cout << lines;
    lines.clear();
  }
  return std::cout << lines << std::flush ? 0 : 1;
}
