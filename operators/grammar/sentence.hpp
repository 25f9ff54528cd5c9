#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace freshet {

/// The words of one side of a target, nearest first and in normal form. An empty one stands for punctuation.
class Side {
 public:
  Side() = default;
  explicit Side(std::vector<std::string> words) : words_(std::move(words)) {}

  /// Empty past the end of the sentence too.
  std::string_view operator[](std::size_t i) const { return i < words_.size() ? words_[i] : std::string_view(); }

 private:
  std::vector<std::string> words_;
};

/// A word to be replaced, in its place.
struct Sentence {
  Side before;
  std::string target;  ///< As written.
  Side after;
};

}  // namespace freshet
