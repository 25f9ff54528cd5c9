#pragma once

#include <cstdint>
#include <vector>

#include "engine/indexing/records.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

struct LinkChanges {
  std::int64_t gained = 0;          ///< Distinct directed links, less those lost.
  std::vector<ArticleId> relinked;  ///< Both ends of each, distinct and in order.
};

/// Compares two link graphs, only where the causes can have made them differ.
LinkChanges compare_links(const Catalogue& before, const Catalogue& after, const LinkCauses& causes,
                          const Parallel& parallel);

}  // namespace freshet
