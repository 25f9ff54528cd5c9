#include "pipelines/export/keyed_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "freshet/errors.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/top.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::vectors {
void normalize_rows(KeyedVectors& vectors) {
  for (std::size_t i = 0; i < vectors.words.size(); ++i) normalize(vectors.row(i));
}

std::vector<ScoredWord> nearest(const KeyedVectors& vectors, std::span<const float> direction, std::size_t count,
                                const std::function<bool(const std::string&)>& admits) {
  const float unit = inverse_length(direction);
  Top top(count);
  for (std::uint32_t row = 0; row < vectors.words.size(); ++row) {
    const float score = dot(direction, vectors.row(row)) * unit * inverse_length(vectors.row(row));
    if (score > top.bar() && admits(vectors.words[row])) top.offer({row, score});
  }
  std::vector<ScoredWord> results;
  for (const Match match : std::move(top).take()) results.push_back({vectors.words[match.id], match.score});
  return results;
}

}  // namespace freshet::vectors

namespace freshet {
namespace {

std::size_t require_row(std::span<const std::string> words, std::string_view wanted) {
  auto found = std::ranges::find(words, wanted);
  if (found == words.end()) found = std::ranges::find(words, to_lower(wanted), to_lower);
  if (found == words.end()) throw NotFound(fmt::format("the file has no vector for \"{}\"", wanted));
  return static_cast<std::size_t>(found - words.begin());
}

}  // namespace

std::vector<ScoredWord> neighbors(const KeyedVectors& vectors, std::string_view word, const WordQuery& query) {
  const std::size_t row = require_row(vectors.words, word);
  std::unordered_set<std::string> blocked;
  for (const std::string& each : query.blocked) blocked.insert(to_lower(each));
  return vectors::nearest(vectors, vectors.row(row), query.count, [&](const std::string& other) {
    return other != vectors.words[row] && !blocked.contains(to_lower(other));
  });
}

}  // namespace freshet
