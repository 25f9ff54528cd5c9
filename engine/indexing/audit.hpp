#pragma once

#include <string_view>

#include "engine/store/state.hpp"

namespace freshet {

/// Throws StoreError, which says that `what` differ from a recount, unless they agree.
void require_recount(const State& state, bool agree, std::string_view what);

/// The counts, terms, contexts, postings and digests, against the words that the articles said.
void audit_texts(const State& state);
/// The dictionaries, titles, links and totals, against the records.
void audit_records(const State& state);

/// A set, as the sum of its members' hashes: two that are walked in different orders can be compared in no memory.
class SetHash {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    const std::uint64_t member[] = {static_cast<std::uint64_t>(numbers)...};
    sum_ += hash64(std::as_bytes(std::span(member)));
  }
  void operator+=(SetHash other) { sum_ += other.sum_; }
  bool operator==(const SetHash&) const = default;

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace freshet
