#pragma once

#include <span>

#include "freshet/evaluate.hpp"
#include "pipelines/evaluation/subject.hpp"
#include "pipelines/evaluation/substitution_items.hpp"

namespace freshet::evaluation {

/// Recall by the measures best, best-mode, oot and oot-mode, as the official script of SemEval-2007 computes them.
TestScore score_answers(std::span<const Item> items, const Answers& answers);

/// That for a subject's ten guesses, and the generalised average precision of its ranking of given candidates.
TestScore score_substitution(const Subject& subject, std::span<const Item> items);

}  // namespace freshet::evaluation
