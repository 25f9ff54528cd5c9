#pragma once

#include <span>
#include <string>

#include "apps/cli/batch_files.hpp"
#include "apps/questions/question.hpp"
#include "freshet/snapshot.hpp"

namespace freshet::cli {

// Each writes to standard output: JSON, or else aligned text.

void print_answer(const questions::Question& question, const Snapshot& snapshot, const questions::Arguments& arguments,
                  bool json);

/// Answers the rows on all cores, and prints them in order. A row without an answer gets a warning, and the rest go on.
void print_batch(const questions::Question& question, const Snapshot& snapshot, std::span<const BatchRow> rows,
                 const questions::Arguments& defaults, bool json);

/// Of a vectors file, which has no epoch.
void print_words(std::span<const ScoredWord> words, bool json);

/// What a command that looks after a store says at its end: all of `info` as JSON, or else one line.
void print_outcome(std::string_view done, const Info& info, bool json);

}  // namespace freshet::cli
