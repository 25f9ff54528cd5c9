#pragma once

#include <string>
#include <string_view>

#include "operators/language/morphology.hpp"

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
