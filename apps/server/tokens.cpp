// The route by which a page learns what the words of a text are, since only the engine's tokeniser knows.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "apps/server/endpoints.hpp"

namespace freshet::server {
namespace {

/// The answer is many times the size of the text.
constexpr std::size_t kMaxSplitBytes = 32 << 10;

questions::Json answer_tokens(const Snapshot& snapshot, const questions::Arguments& arguments) {
  const std::string& text = arguments.text("text");
  if (text.size() > kMaxSplitBytes) {
    throw questions::TooLarge(fmt::format("a text to split has at most {} bytes", kMaxSplitBytes));
  }
  questions::Json results = questions::Json::array();
  for (const auto& [start, end, count] : snapshot.tokens(text)) {
    results.push_back({{"start", start}, {"end", end}, {"count", count}});
  }
  return {{"results", std::move(results)}};
}

}  // namespace

const questions::Question& tokens_question() {
  static const questions::Question kQuestion{
      .name = "tokens",
      .summary = "List the words of a text by their UTF-8 offsets, with their counts in the store.",
      .parameters = {{.name = "text", .help = "A sentence or a paragraph.", .required = true}},
      .payload = "results",
      .answer = answer_tokens};
  return kQuestion;
}

}  // namespace freshet::server
