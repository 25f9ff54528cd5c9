#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/vectors.hpp"

namespace freshet::vectors {

/// Scales every row to length 1, or leaves it zero.
void normalize_rows(KeyedVectors& vectors);

/// Of the words that `admits`, those with the greatest cosine to `direction`, best first.
std::vector<ScoredWord> nearest(const KeyedVectors& vectors, std::span<const float> direction, std::size_t count,
                                const std::function<bool(const std::string&)>& admits);

/// Finds the rows of words that outlive it. Of a word that is there twice, it finds the first.
class RowIndex {
 public:
  explicit RowIndex(std::span<const std::string> words) {
    rows_.reserve(words.size());
    for (std::uint32_t row = 0; row < words.size(); ++row) rows_.emplace(words[row], row);
  }

  std::optional<std::uint32_t> find(std::string_view word) const {
    const auto found = rows_.find(word);
    return found == rows_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  boost::unordered_flat_map<std::string_view, std::uint32_t, std::hash<std::string_view>> rows_;
};

}  // namespace freshet::vectors
