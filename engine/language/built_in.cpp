#include "engine/language/built_in.hpp"

#include "operators/primitives/packed_arrays.hpp"

asm(R"(
  .pushsection .rodata
  .balign 8
  .globl freshet_wordnet_begin, freshet_wordnet_end
  .hidden freshet_wordnet_begin, freshet_wordnet_end
freshet_wordnet_begin:
  .incbin ")" FRESHET_WORDNET_TABLES R"("
freshet_wordnet_end:
  .popsection
)");

extern "C" const std::byte freshet_wordnet_begin[], freshet_wordnet_end[];

namespace freshet {

BuiltInTables built_in_tables() {
  PackedReader reader(Bytes(freshet_wordnet_begin, freshet_wordnet_end));
  return {.morphology = reader.bytes(), .graph = reader.bytes(), .senses = reader.bytes()};
}

wordnet::Senses built_in_senses(const Lemmatizer& lemmatizer) {
  return wordnet::Senses(lemmatizer.is_english() ? built_in_tables().senses : Bytes());
}

bool are_antonyms(const Lemmatizer& lemmatizer, std::string_view a, std::string_view b) {
  const wordnet::Senses senses = built_in_senses(lemmatizer);
  for (const std::string& lemma : lemmatizer.possible_lemmas(a)) {
    const wordnet::Opposites opposites(senses, lemma);
    for (const std::string& other : lemmatizer.possible_lemmas(b)) {
      if (opposites.contains(other)) return true;
    }
  }
  return false;
}

}  // namespace freshet
