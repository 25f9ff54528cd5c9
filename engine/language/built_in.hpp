#pragma once

#include "operators/primitives/bytes.hpp"

namespace freshet {

/// WordNet 3.0, compiled when the library was built. Its licence is WORDNET-LICENSE in this folder.
struct BuiltInTables {
  Bytes morphology;
  Bytes graph;
  Bytes senses;
};

BuiltInTables built_in_tables();

}  // namespace freshet
