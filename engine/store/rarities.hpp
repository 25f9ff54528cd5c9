#pragma once

#include <cstdint>

#include "engine/lsm/changes.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

class State;

/// The rarity() of each word and stop word, by which it weighs in a text. The state must outlive it.
class Rarities {
 public:
  /// From the state's counts.
  static Rarities current(const State& state) { return {state, false}; }
  /// As they were at the views' last rebuild, so that an edit changes no other text's vector. Views that lack them
  /// give the current ones.
  static Rarities fixed(const State& state);

  /// The id is none for a token that the store has never had.
  float of(WordId token, bool is_stop_word) const;

  /// What ViewTable::kRarities is to hold. Only of current().
  TableChanges table() const;

 private:
  Rarities(const State& state, bool are_stored) : state_(&state), are_stored_(are_stored) {}

  const State* state_;
  bool are_stored_;
};

}  // namespace freshet
