#pragma once

#include <cstddef>

#include "engine/store/state.hpp"
#include "pipelines/export/output_file.hpp"

namespace freshet::exports {

// Each goes through the articles in order of arrival, and returns the number of lines that it wrote.

/// A line for each article: the words that were counted, as answers show them.
std::size_t write_tokens(const State& state, vectors::OutputFile& file);

/// A line for each article that links to others: its name and theirs, with tabs between them.
std::size_t write_graph(const State& state, vectors::OutputFile& file);

}  // namespace freshet::exports
