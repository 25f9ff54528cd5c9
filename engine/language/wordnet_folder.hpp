#pragma once

#include <filesystem>
#include <optional>

#include "operators/wordnet/database.hpp"

namespace freshet {

/// The folder that holds WordNet's database: `path` itself, or its "dict" as in Princeton's archive.
std::optional<std::filesystem::path> find_wordnet(const std::filesystem::path& path);

/// Throws InputError if a file is missing or malformed.
wordnet::Database read_wordnet(const std::filesystem::path& folder);

}  // namespace freshet
