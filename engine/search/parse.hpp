#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/reader/corrector.hpp"
#include "engine/search/syntax.hpp"
#include "engine/search/term_lists.hpp"
#include "freshet/search.hpp"
#include "operators/bm25.hpp"
#include "operators/passages.hpp"

namespace freshet {

/// Words that a text must have in a row, as they were typed but for letter case and punctuation.
struct QuotedPhrase {
  struct Word {
    std::string normal_form;
    QueryTerm term;
  };

  std::vector<Word> words;
  Phrase gaps;  ///< For a PhraseMatcher: any may come between its words.
};

/// What a typed text asks of one epoch.
struct ParsedQuery {
  Bm25 bm25;
  std::vector<QueryTerm> terms;  ///< Distinct, and heaviest first.
  std::vector<TermLists> lists;  ///< Of those terms.
  std::vector<TermPair> pairs;   ///< Distinct, and in order.
  std::vector<QuotedPhrase> phrases;
  std::vector<TermLists> quoted_terms;  ///< The distinct words of the phrases.
  std::vector<TermLists> excluded_terms;
  std::vector<QuotedPhrase> excluded_phrases;
  std::vector<TitleMatch> titles;  ///< That the whole text names.
  std::string text;                ///< The words that are searched for, as corrected.
  float full_weight = 0;           ///< Of the terms, and of the words that no article has.

  std::vector<std::string> excluded;
  std::vector<std::string> unknown;
  std::vector<Correction> corrections;
};

/// Every text is a query, though it may have no terms.
ParsedQuery parse_query(const Reader& reader, TypedQuery typed);

}  // namespace freshet
