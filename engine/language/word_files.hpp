#pragma once

#include <string>
#include <vector>

#include "engine/io/line_reader.hpp"
#include "operators/language/orthography.hpp"
#include "operators/primitives/bytes.hpp"

namespace freshet {

// The files of --lemmas and --stop-words. Both readers throw InputError with the place of a fault.

/// Compiles a Morphology from rows of form, lemma and, optionally, part of speech. A header may give another order.
Blob read_lemma_table(LineReader& lines, const Orthography& orthography = Orthography());

/// Words as written. Blanks, commas or semicolons separate them, and "#" or "|" starts a comment.
std::vector<std::string> read_stop_words(LineReader& lines);

}  // namespace freshet
