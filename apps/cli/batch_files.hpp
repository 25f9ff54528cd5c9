#pragma once

#include <string>
#include <vector>

#include "apps/questions/arguments.hpp"

namespace freshet::cli {

/// One question of a batch.
struct BatchRow {
  std::string place;  ///< "FILE:LINE".
  questions::Arguments arguments;
  std::string fault;  ///< Why the line could not be read, if it could not.
};

// Each reads a file, or standard input for "-", and leaves out empty lines.

/// Each line is a value of the parameter.
std::vector<BatchRow> read_lines(const std::string& path, const std::string& parameter);
/// The first two columns are "a" and "b".
std::vector<BatchRow> read_pairs(const std::string& path);
/// JSON Lines, or one array, of sentences for `substitute`.
std::vector<BatchRow> read_items(const std::string& path);

}  // namespace freshet::cli
