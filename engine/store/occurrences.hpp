#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/store/state.hpp"

namespace freshet {

enum class FormKind : std::uint8_t {
  kContent,  ///< A word that has a lemma.
  kMinor,    ///< A stop word, a number or a single letter.
  kGap,      ///< What lies between two tokens, unless that is a single space.
  kBreak,    ///< A gap in which a sentence or a line ends.
};

/// What each form of a store counts as.
class FormTable {
 public:
  explicit FormTable(const Catalogue& catalogue);

  FormKind kind(FormId form) const {
    if (form == kSentenceBreak) return FormKind::kBreak;
    return words_[raw(form)] == kNo<WordId> ? FormKind::kMinor : FormKind::kContent;
  }
  /// None unless the form is a content word.
  WordId word(FormId form) const { return form == kSentenceBreak ? kNo<WordId> : words_[raw(form)]; }

 private:
  std::vector<WordId> words_;
};

const FormTable& form_table(const State& state);

/// A token or a gap, as it is written.
std::string_view written(const State& state, FormId form);
/// A run of forms, as it is written.
std::string written(const State& state, std::span<const FormId> forms);

/// One place where a word stands in a text.
struct Occurrence {
  ArticleId article;
  TextId text;
  std::span<const FormId> forms;  ///< The word and what is around it.
  std::size_t centre;             ///< The word's place among them.
};

/// Visits up to `limit` of a content word's occurrences, each with up to `reach` forms on either side. They are an even
/// sample, and so is any prefix of them. The sample and its order are the same in every store with the same records.
void for_each_occurrence(const State& state, WordId word, std::size_t limit, std::size_t reach,
                         const std::function<void(const Occurrence&)>& visit);

}  // namespace freshet
