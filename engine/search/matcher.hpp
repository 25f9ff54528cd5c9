#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/reader/occurrences.hpp"
#include "engine/search/parse.hpp"

namespace freshet {

/// Finds a query in stored texts, one after another. The reader and the query must outlive it.
class Matcher {
 public:
  Matcher(const Reader& reader, const ParsedQuery& query);

  /// A text's forms, which last until the next call.
  std::span<const FormId> read(std::uint32_t text);

  /// In order of place.
  std::vector<Hit> hits(std::span<const FormId> text) const;

  /// Where the phrase first stands.
  std::optional<Passage> find(const QuotedPhrase& phrase, std::span<const FormId> text) const;

  /// Whether the article has each quotation and no excluded phrase, in its text or its title.
  bool fits_phrases(std::uint32_t text);

 private:
  bool title_has(const QuotedPhrase& phrase, std::uint32_t text) const;

  const Reader& reader_;
  const ParsedQuery& query_;
  const FormTable& table_;
  std::optional<PhraseMatcher> phrases_;  // If the query has any.
  TermFinder finder_;
  FormDecoder decoder_;
};

}  // namespace freshet
