#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "freshet/evaluate.hpp"

namespace freshet::evaluation {

/// The files of a test collection for search, but for its corpus, which is what the store holds.
struct Collection {
  std::filesystem::path queries;
  std::filesystem::path judgements;
};

/// The collection that a folder holds, or that a file belongs to. Throws InputError for a folder that holds none.
std::optional<Collection> find_collection(const std::string& path);

/// The mean nDCG@10 over the queries that have a relevant document, with the grade as the gain.
TestScore score_search(const Snapshot& snapshot, const Collection& collection);

}  // namespace freshet::evaluation
