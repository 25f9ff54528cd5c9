#pragma once

#include <string>
#include <vector>

#include "apps/questions/question.hpp"

namespace freshet::cli {

/// One question of a batch.
struct BatchRow {
  std::string place;  ///< "FILE:LINE".
  questions::Arguments arguments;
  std::string fault;  ///< Why the line could not be read, if it could not.
};

/// Reads the file of the question's batch option, less its empty lines.
std::vector<BatchRow> read_batch(const questions::Question& question, const std::string& path);

}  // namespace freshet::cli
