#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/tables/table.hpp"

namespace freshet::tables {

/// What most rows have in a column.
enum class Content { kNothing, kNumbers, kText };

/// One for each column that most rows reach.
std::vector<Content> column_contents(const Table& table);

/// Removes the rows above the data: titles, which are short of fields, and a header. Returns the header's names in
/// lower case, or none. A header has names above a column of numbers, or names like "word1" and "word2".
std::vector<std::string> take_heading(Table& table);

}  // namespace freshet::tables
