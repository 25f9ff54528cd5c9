#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "apps/questions/arguments.hpp"
#include "apps/questions/json.hpp"
#include "freshet/snapshot.hpp"

namespace freshet::questions {

// What stands behind each Question.
Json answer_info(const Snapshot& snapshot, const Arguments& arguments);
Json answer_word(const Snapshot& snapshot, const Arguments& arguments);
Json answer_neighbors(const Snapshot& snapshot, const Arguments& arguments);
Json answer_similarity(const Snapshot& snapshot, const Arguments& arguments);
Json answer_analogy(const Snapshot& snapshot, const Arguments& arguments);
Json answer_related(const Snapshot& snapshot, const Arguments& arguments);
Json answer_concepts(const Snapshot& snapshot, const Arguments& arguments);
Json answer_substitute(const Snapshot& snapshot, const Arguments& arguments);
Json answer_vector(const Snapshot& snapshot, const Arguments& arguments);

WordQuery word_query(const Arguments& arguments);
Json results_json(std::span<const ScoredWord> words);
Json info_json(const Info& info);

/// How far the store is behind its wiki now, if that is known.
std::optional<std::int64_t> lag_seconds(const Info& info);

}  // namespace freshet::questions
