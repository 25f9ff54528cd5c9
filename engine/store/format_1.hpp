// What it takes to read a store of format 1 as it is. Its texts have tokens and sentence breaks but no gaps, and its
// minor tokens have no ids.
#pragma once

#include <vector>

#include "engine/store/catalogue.hpp"
#include "engine/store/memo.hpp"
#include "operators/forms.hpp"

namespace freshet::format_1 {

/// Stands between the last word of a sentence and the first of the next.
inline constexpr FormId kSentenceBreak = kNo<FormId>;

/// The word of every minor token. It is in no dictionary.
inline constexpr WordId kAnyMinor{raw(kNo<WordId>) - 1};

/// A posting list in today's encoding, which lasts as long as its segment's memo.
Bytes postings(Bytes list, const Memo& memo);

std::vector<FormClass> form_classes(const Catalogue& catalogue, std::uint32_t slots);

}  // namespace freshet::format_1
