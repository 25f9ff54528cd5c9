#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/io/csv.hpp"

namespace freshet::csv {

/// The items of a list as JSON, pandas or NumPy print it, or else those between the first of `marks` that the cell has.
std::vector<std::string> items_of(std::string_view cell, std::string_view marks);

/// As "true", "yes" and 1 are. Throws InputError, which names the field, unless it is that, the opposite or empty.
bool is_true(std::string_view cell, std::string_view field);

}  // namespace freshet::csv
