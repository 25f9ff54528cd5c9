#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freshet/queries.hpp"

namespace freshet::questions {

// What users call each WordSpace, ArticleSpace, PartOfSpeech and SubstitutionMethod.

/// In the order of the enumerators.
template <class Enum>
std::vector<std::string> names_of();

template <class Enum>
std::string_view name_of(Enum value);

/// Throws UsageError, with the choices, if there is no such name.
template <class Enum>
Enum named(std::string_view name);

}  // namespace freshet::questions
