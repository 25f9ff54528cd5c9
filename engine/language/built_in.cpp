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

}  // namespace freshet
