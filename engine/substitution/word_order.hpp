#pragma once

#include <array>
#include <string_view>

#include "engine/substitution/request.hpp"
#include "operators/substitution/features.hpp"

namespace freshet::substitution {

/// What the corpus's word order says of the marked place in a sentence.
class WordOrder {
 public:
  /// The request outlives this.
  explicit WordOrder(const Request& request);

  /// Sets a candidate's features of word order. Safe to call from many threads.
  void describe(std::string_view lemma, Features& features) const;

 private:
  const Request* request_;
  CountedToken target_;
  FrameProfile profile_;  ///< The target's.
  std::array<CountedToken, 2> before_;
  std::array<CountedToken, 2> after_;
};

}  // namespace freshet::substitution
