#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

// What Snapshot::search() takes and gives.

namespace freshet {

struct SearchQuery {
  /// A longer text, and a longer passage, are refused with UsageError.
  static constexpr std::size_t kMaxTextBytes = 64 << 10;
  static constexpr std::size_t kMaxPassageWords = 10'000;

  std::size_t count = 10;
  std::size_t offset = 0;          ///< Results to pass over. The pages of one snapshot fit together exactly.
  std::vector<std::string> tags;   ///< An article must have them all.
  std::size_t passage_words = 30;  ///< The most that a snippet has. With 0 it is empty.
};

struct SearchResult {
  std::string id;  ///< Empty if the record has none.
  std::string title;
  float score = 0;      ///< No cosine, and comparable only within one search.
  std::string snippet;  ///< The best passage, as the article writes it.
  /// The bytes [first, second) of the snippet that are words of the query, in order.
  std::vector<std::pair<std::size_t, std::size_t>> matches;
  std::string url;  ///< Empty unless the store is of a wiki.
};

/// What was searched for in place of an unknown word.
struct Correction {
  std::string word;
  std::string to;
};

struct SearchAnswer {
  std::vector<SearchResult> results;
  std::vector<std::string> unknown;  ///< The query's words that no article has, as typed.
  std::vector<Correction> corrections;
};

}  // namespace freshet
