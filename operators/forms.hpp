// A text is stored as a run of forms: its tokens as they are written, and the gaps between them. A single space between
// two tokens goes without saying, so the forms give the text back byte for byte.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/primitives/bytes.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/random_index.hpp"

namespace freshet {

class Lemmatizer;

enum class FormKind : std::uint8_t {
  kContent,   ///< A word that has a lemma.
  kStopWord,  ///< A function word, a number or a single letter.
  kGap,       ///< What lies between two tokens, unless that is a single space.
  kBreak,     ///< A gap in which a sentence or a line ends.
};

// In a dictionary, a first byte that no token has sets these apart from tokens and from lemmas.
inline constexpr char kGapMark = '\1';
inline constexpr char kBreakMark = '\2';
inline constexpr char kStopWordMark = '\3';

/// What the dictionary of forms has for a gap, which may be empty.
inline std::string gap_form(std::string_view gap, bool breaks) {
  return std::string(1, breaks ? kBreakMark : kGapMark).append(gap);
}
inline bool is_gap_form(std::string_view form) { return form[0] == kGapMark || form[0] == kBreakMark; }

/// What the dictionary of words has for a stop word, given its Lemmatizer::term().
inline std::string stop_word_key(std::string_view term) { return std::string(1, kStopWordMark).append(term); }

/// What a form counts as. It never changes.
struct FormClass {
  static FormClass of_content(WordId word, IndexVector vector) { return {word, Context(vector)}; }
  static FormClass of_stop_word(WordId word) { return {word, {}}; }
  static FormClass of_gap(bool breaks) {
    FormClass gap;
    gap.context.set_after_break(breaks);
    return gap;
  }

  FormKind kind() const {
    if (word == kNo<WordId>) return context.after_break() ? FormKind::kBreak : FormKind::kGap;
    return context.words() != 0 ? FormKind::kContent : FormKind::kStopWord;
  }
  bool operator==(const FormClass&) const = default;

  WordId word = kNo<WordId>;  ///< Of a lemma or a stop word.
  Context context;
};

/// What the dictionary of words has for a form: its lemma or its stop_word_key(). Empty for a gap.
std::string word_key_of(std::string_view form, const Lemmatizer& lemmatizer);
/// Of a form with that word_key_of(), and the id that this has if it is not empty.
FormClass class_of(std::string_view form, std::string_view word_key, WordId word, std::uint32_t slots);

/// A text has a checkpoint at every content word whose position is a multiple of this, so that the words around any
/// position can be decoded without the rest.
inline constexpr std::uint32_t kCheckpointInterval = 16;

/// Decodes one run of forms after another in the same memory. Each form is the varint of its id plus one.
class FormDecoder {
 public:
  /// They last until the next call.
  std::span<const FormId> operator()(Bytes encoded);

 private:
  std::size_t room_ = 0;
  std::unique_ptr<std::byte[]> bytes_;
  std::unique_ptr<FormId[]> forms_;
};

}  // namespace freshet
