#pragma once

#include <cstdint>
#include <optional>

#include "operators/primitives/hash.hpp"

namespace freshet {

/// How much of an article's text a record has.
enum class TextKept : std::uint8_t { kNone, kWords, kAll };

/// As much of a record as deciding between two with one key takes.
struct Version {
  Digest source;  ///< Of the record as it was sent, less its revision.
  std::uint64_t revision = 0;
  TextKept text = TextKept::kNone;
};

/// When a record takes the place of the stored one.
enum class Precedence {
  kByRevision,  ///< Unless that has a higher revision.
  kAlways,
  kReindex,  ///< Even if that is the same.
};

enum class Verdict {
  kOutdated,
  kUnchanged,
  kNewRevision,  ///< Only its revision differs.
  kReplaces,
};

/// The rule that makes the exact state independent of order: the highest revision wins, and on a tie the later record,
/// unless that would put mere words in the place of a whole text.
constexpr Verdict admit(const std::optional<Version>& stored, const Version& offered, Precedence precedence) {
  if (!stored || precedence == Precedence::kReindex) return Verdict::kReplaces;
  const bool loses_tie = offered.text == TextKept::kWords && stored->text == TextKept::kAll;
  const bool is_older = offered.revision < stored->revision || (offered.revision == stored->revision && loses_tie);
  if (precedence == Precedence::kByRevision && is_older) return Verdict::kOutdated;
  if (offered.source != stored->source) return Verdict::kReplaces;
  return offered.revision == stored->revision ? Verdict::kUnchanged : Verdict::kNewRevision;
}

}  // namespace freshet
