#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "engine/io/line_reader.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::lexicons {

/// Reads FrameNet's XML, PPDB's rules or a list, whichever the bytes are.
void read_lexicon_file(std::unique_ptr<Lookahead> bytes, const WordListVisitor& visit);

/// Each head word's neighbours.
using Neighbors = std::map<std::string, std::set<std::string>>;

/// From luIndex.xml or one frame's file. The words that evoke a frame are each other's neighbours.
Neighbors read_framenet(ByteSource& xml);

/// From lines "[NN] ||| phrase ||| paraphrase ||| features ||| alignment ||| entailment", less the antonyms.
Neighbors read_ppdb(LineReader& lines);

/// Lines of words with blanks between them, or else with tabs, commas, semicolons or bars. `sample` is the start of the
/// file. In "a, b => c, d" and "a: c, d" each word on the left is a head.
void read_list(LineReader& lines, std::string_view sample, const WordListVisitor& visit);

}  // namespace freshet::lexicons
