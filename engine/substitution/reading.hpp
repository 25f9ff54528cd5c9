#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/reader/reader.hpp"
#include "operators/substitution/part_of_speech.hpp"

namespace freshet::substitution {

/// A marked word, and the text around it as a store would hold it.
struct MarkedContext {
  struct Piece {
    enum Kind { kToken, kPunctuation, kSentenceEnd };

    Kind kind;
    std::string text;
  };

  Sentence sentence;
  /// The target's bytes in the question's text.
  std::size_t start;
  std::size_t end;
  /// Nearest first. They go on past the sentence.
  std::vector<Piece> before;
  std::vector<Piece> after;
};

/// Throws UsageError if no word is marked.
MarkedContext read_context(const MarkedText& marked);

/// The store's word for a case-folded word of the dictionary.
std::optional<WordId> find_lemma(const Vocabulary& vocabulary, std::string_view word);

/// The lemma under which a store's word can be offered with that part of speech, if it can. Never a stem.
std::optional<std::string> offered_lemma(const Vocabulary& vocabulary, WordId word, std::optional<PartOfSpeech> pos);

/// Whether the target is a name, by its capital, its place, and what the corpus and the dictionary know of it.
bool marks_name(const Reader& reader, const MarkedContext& context);

struct ContextWord {
  WordId word;
  std::size_t distance;  ///< From the target, in content words.
  bool is_before = false;
};

/// The nearest content words on both sides of the target, in its sentence. In kLlr only the words of that space count.
std::vector<ContextWord> sentence_words(const Reader& reader, const MarkedContext& context,
                                        WordSpace space = WordSpace::kDense);
/// The same, from the sentences around it too.
std::vector<ContextWord> context_words(const Reader& reader, const MarkedContext& context);

/// What Pucci et al. weigh a context word by, beside the target's 1.
inline float pucci_weight(ContextWord word) { return 1 / (4 * static_cast<float>(word.distance)); }

}  // namespace freshet::substitution
