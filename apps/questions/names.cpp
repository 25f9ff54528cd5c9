#include "apps/questions/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "freshet/errors.hpp"

namespace freshet::questions {
namespace {

using namespace std::string_view_literals;

template <class Enum>
struct Names;

template <>
struct Names<WordSpace> {
  static constexpr auto kKind = "space of words";
  static constexpr std::array kAll{"retrofit"sv, "dense"sv, "ri"sv, "llr"sv, "esa"sv, "esa-graph"sv, "nesa"sv};
};

template <>
struct Names<ArticleSpace> {
  static constexpr auto kKind = "space of articles";
  static constexpr std::array kAll{"graph"sv, "dense"sv, "tfidf"sv};
};

template <>
struct Names<PartOfSpeech> {
  static constexpr auto kKind = "part of speech";
  static constexpr std::array kAll{"n"sv, "v"sv, "a"sv, "r"sv};
};

template <>
struct Names<SubstitutionMethod> {
  static constexpr auto kKind = "method of substitution";
  static constexpr std::array kAll{"ranked"sv, "pucci"sv};
};

}  // namespace

template <class Enum>
std::vector<std::string> names_of() {
  return {Names<Enum>::kAll.begin(), Names<Enum>::kAll.end()};
}

template <class Enum>
std::string_view name_of(Enum value) {
  return Names<Enum>::kAll.at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum named(std::string_view name) {
  const auto& all = Names<Enum>::kAll;
  const auto found = std::ranges::find(all, name);
  if (found == all.end()) {
    throw UsageError(fmt::format("\"{}\" is no {}; choose from {}", name, Names<Enum>::kKind, fmt::join(all, ", ")));
  }
  return static_cast<Enum>(found - all.begin());
}

#define FRESHET_INSTANTIATE(Enum)                     \
  template std::vector<std::string> names_of<Enum>(); \
  template std::string_view name_of(Enum);            \
  template Enum named<Enum>(std::string_view)

FRESHET_INSTANTIATE(WordSpace);
FRESHET_INSTANTIATE(ArticleSpace);
FRESHET_INSTANTIATE(PartOfSpeech);
FRESHET_INSTANTIATE(SubstitutionMethod);

}  // namespace freshet::questions
