#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/indexing/batch.hpp"
#include "operators/primitives/string_index.hpp"
#include "operators/text_index.hpp"

namespace freshet {

/// An entry's words and titles, by their numbers in its batch.
struct TokenizedEntry {
  static constexpr std::uint32_t kNoTitle = ~0U;

  Digest content;
  std::size_t first_form = 0;
  std::size_t form_count = 0;
  std::uint32_t title = kNoTitle;
  std::uint32_t redirect = kNoTitle;
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> aliases;
  std::vector<std::uint32_t> name_keys;  ///< The hashes for its title and for each alias.
  std::vector<std::uint32_t> title_terms;
  std::vector<std::string> tags;
};

/// A batch that numbers its own words and titles, so that tokenising it asks the store for no id.
struct TokenizedBatch : ParsedBatch {
  std::vector<std::optional<TokenizedEntry>> tokenized;  ///< For each entry; none for one that seemed not to need it.
  std::vector<FormNumber> texts;                         ///< End to end.
  std::size_t tokens = 0;                                ///< Those of them that are no gaps.
  StringIndex forms;
  StringIndex titles;
};

/// Passes over the entries that `recent`, a state from before the batch, has already.
TokenizedBatch tokenize_batch(ParsedBatch parsed, const State& recent, std::pmr::memory_resource* memory);

TokenizedEntry tokenize_entry(const Entry& entry, const Lemmatizer& lemmatizer, TokenizedBatch& into);

}  // namespace freshet
