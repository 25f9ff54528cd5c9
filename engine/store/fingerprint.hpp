#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/store/settings.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {

// The terms of the sum that is a store's fingerprint.

/// Hashes a live record from its parts.
class RecordDigest {
 public:
  RecordDigest(std::string_view key, std::string_view title, std::string_view redirect) {
    head_.add("record").add(key).add(title).add(redirect);
  }

  /// What stands for a token, from the hash64 of its form. Sentence breaks count only where windows end at them.
  static std::uint64_t token(std::uint64_t form_hash, bool after_break, const Settings& settings) {
    return form_hash + (after_break && settings.window == Options::kSentence ? 1 : 0);
  }

  void set_tokens(std::span<const std::uint64_t> tokens) { tokens_ = Digester().add(std::as_bytes(tokens)).digest(); }
  /// Each once, in any order.
  void add_link(std::string_view title) { links_ += Digester().add(title).digest(); }
  void add_alias(std::string_view title) { aliases_ += Digester().add(title).digest(); }

  Digest digest() const {
    return Digester(head_).add(object_bytes(tokens_)).add(object_bytes(links_)).add(object_bytes(aliases_)).digest();
  }

 private:
  Digester head_;
  Digest tokens_;
  Digest links_;
  Digest aliases_;
};

inline Digest imported_link_digest(std::string_view from_key, std::string_view to_key) {
  return Digester().add("link").add(from_key).add(to_key).digest();
}

inline Digest removed_word_digest(std::string_view lemma) { return Digester().add("removed").add(lemma).digest(); }

}  // namespace freshet
