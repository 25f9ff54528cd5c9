#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/indexing/batch.hpp"
#include "operators/primitives/string_index.hpp"
#include "operators/text_index.hpp"

namespace freshet {

/// An entry's words and titles, by their numbers in its batch.
struct TokenizedEntry {
  static constexpr std::uint32_t kNoTitle = ~0U;

  Digest content;
  std::size_t first_token = 0;
  std::size_t token_count = 0;
  std::uint32_t title = kNoTitle;
  std::uint32_t redirect = kNoTitle;
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> aliases;
};

/// A batch that numbers its own words and titles, so that tokenising it asks the store for no id.
struct TokenizedBatch : ParsedBatch {
  std::vector<std::optional<TokenizedEntry>> tokenized;  ///< For each entry; none for one that seemed not to need it.
  std::vector<FormToken> tokens;
  StringIndex forms;
  std::vector<std::uint64_t> form_hashes;
  std::unordered_map<std::uint32_t, std::string> composed_forms;  ///< The NFC of those that are not in it.
  StringIndex titles;
};

/// Passes over the entries that `recent`, a state from before the batch, has already.
TokenizedBatch tokenize_batch(ParsedBatch parsed, const State& recent);

TokenizedEntry tokenize_entry(const Entry& entry, const Settings& settings, TokenizedBatch& into);

}  // namespace freshet
