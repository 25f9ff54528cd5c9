#include <fmt/core.h>

#include "engine/query/words.hpp"
#include "freshet/snapshot.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/tokenizer.hpp"

namespace freshet {

std::vector<TextToken> Snapshot::tokens(std::string_view text) const {
  if (text.size() > kMaxTextBytes) throw InputError(fmt::format("a text has at most {} bytes", kMaxTextBytes));
  Tokenizer tokenizer;
  std::vector<TextToken> tokens;
  for (const Token& token : tokenizer.split(text)) {
    const std::vector<Term> terms = terms_of(*state_, token.in(text));
    const std::uint64_t count = terms.empty() ? 0 : state_->catalogue.word(terms.front().word).count;
    tokens.push_back({token.start, std::size_t{token.start} + token.length, count});
  }
  return tokens;
}

}  // namespace freshet
