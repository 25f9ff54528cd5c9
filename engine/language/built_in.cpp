#include "engine/language/built_in.hpp"

#include <fmt/core.h>

#include <array>

#include "freshet/errors.hpp"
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
namespace {

constexpr std::size_t kLongestReference = 128;

struct NamedTable {
  std::string_view reference;
  Bytes table;
};

std::array<NamedTable, 3> named_tables() {
  PackedReader reader(Bytes(freshet_wordnet_begin, freshet_wordnet_end));
  std::array<NamedTable, 3> tables;
  for (NamedTable& named : tables) named = {text_of(reader.bytes()), reader.bytes()};
  return tables;
}

/// `wanted` is the part of the reference that has to match.
Bytes resolve(Bytes stored, std::string_view wanted) {
  if (!text_of(stored).starts_with(kBuiltInMark)) return stored;
  for (const auto& [reference, table] : named_tables()) {
    if (reference.starts_with(wanted)) return table;
  }
  throw StoreError(fmt::format(
      "the store was made with the table \"{}\", which this build of freshet lacks; use the build that made it, or "
      "ingest into a new store",
      text_of(stored)));
}

}  // namespace

BuiltInTables built_in_tables() {
  const auto [morphology, graph, senses] = named_tables();
  return {morphology.table, graph.table, senses.table};
}

Bytes refer_to_built_in(Bytes table) {
  for (const NamedTable& named : named_tables()) {
    const bool is_itself = named.table.data() == table.data() && named.table.size() == table.size();
    if (is_itself || text_of(named.table) == text_of(table)) return bytes_of(named.reference);
  }
  return table;
}

Bytes resolve_exactly(Bytes stored) { return resolve(stored, text_of(stored)); }

Bytes resolve_by_name(Bytes stored) {
  const std::string_view reference = text_of(stored);
  return resolve(stored, reference.substr(0, reference.substr(0, kLongestReference).rfind(' ')));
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
