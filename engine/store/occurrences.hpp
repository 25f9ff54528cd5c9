// The stored texts as people wrote them, and the places where a word stands in them.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/store/state.hpp"

namespace freshet {

inline const FormTable& form_table(const State& state) { return state.texts.form_table(); }

/// A token or a gap, as it is written.
std::string_view written(const State& state, FormId form);
/// A run of forms, as it is written.
std::string written(const State& state, std::span<const FormId> forms);
inline std::string text_of(const State& state, TextId text) { return written(state, state.texts.forms(text)); }

/// One place where a word stands in a text.
struct Occurrence {
  ArticleId article;
  TextId text;
  std::span<const FormId> forms;  ///< The word and what is around it. They last for the visit.
  std::size_t centre;             ///< The word's place among them.
};

/// Visits up to `limit` of a content word's occurrences, each with up to `reach` forms on either side. They are an even
/// sample, and so is any prefix of them. The sample and its order are the same in every store with the same records.
/// If `within` is given, only the articles that it accepts count.
void for_each_occurrence(const State& state, WordId word, std::size_t limit, std::size_t reach,
                         const std::function<void(const Occurrence&)>& visit,
                         const std::function<bool(ArticleId)>& within = {});

}  // namespace freshet
