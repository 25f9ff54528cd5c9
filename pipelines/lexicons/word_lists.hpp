#pragma once

#include <functional>
#include <span>
#include <string>

namespace freshet::lexicons {

/// The source that names the WordNet inside the program.
inline constexpr const char* kBuiltInWordNet = "wordnet";

/// Takes a head word and then its neighbours, spelt as in the source.
using WordListVisitor = std::function<void(std::span<const std::string> words)>;

/// Reads any lexicon, told by content: kBuiltInWordNet, a folder of WordNet's database, FrameNet's folder or XML,
/// PPDB's rules, or a list with a head word and its neighbours on each line. A list comes line by line, so a head may
/// repeat; the others give each head once. Throws InputError.
void read_word_lists(const std::string& source, const WordListVisitor& visit);

}  // namespace freshet::lexicons
