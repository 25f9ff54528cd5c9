#pragma once

#include <string>
#include <string_view>

#include "operators/language/morphology.hpp"
#include "operators/substitution/part_of_speech.hpp"

namespace freshet::english {

enum class Form {
  kBase,
  kPlural,
  kThirdPerson,
  kPast,
  kPastParticiple,
  kPresentParticiple,
  kComparative,
  kSuperlative
};

/// A form of a lower-case lemma or phrase: "took off", "fields of study", "more intelligent".
std::string inflect(const Morphology& morphology, std::string_view lemma, Form form);

}  // namespace freshet::english

namespace freshet {

/// Gives lemmas the form and the capitals that a sentence's target has.
class Inflector {
 public:
  /// `lemmatizer` outlives this.
  Inflector(const Lemmatizer& lemmatizer, const Sentence& sentence, Usage usage);

  std::string operator()(std::string_view lemma) const;

 private:
  std::string listed_form(std::string_view lemma) const;

  const Lemmatizer* lemmatizer_;
  Usage usage_;
  std::string written_;  ///< The target, less what follows.
  std::string possessive_;
  english::Form form_;
};

}  // namespace freshet
