#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "operators/language/lemmatizer.hpp"

namespace freshet {

/// The words on one side of a target, nearest first. An empty one stands for punctuation.
class Side {
 public:
  Side() = default;
  explicit Side(std::vector<std::string> written) : written_(std::move(written)) {}

  const std::vector<std::string>& written() const { return written_; }
  /// In normal form, and empty past the end of the sentence.
  std::string operator[](std::size_t i) const { return i < written_.size() ? normal_form(written_[i]) : ""; }

 private:
  std::vector<std::string> written_;
};

/// A word to be replaced, in its place.
struct Sentence {
  Side before;
  std::string target;  ///< As written.
  Side after;
};

}  // namespace freshet
