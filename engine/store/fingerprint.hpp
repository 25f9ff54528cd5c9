#pragma once

#include <string_view>

#include "operators/primitives/hash.hpp"

namespace freshet {

// The terms of the sum that is a store's fingerprint.

/// Hashes a live record from its parts.
class RecordDigest {
 public:
  RecordDigest(std::string_view key, std::string_view title, std::string_view redirect) {
    head_.add("record").add(key).add(title).add(redirect);
  }

  void set_text(std::string_view text, bool words_only) {
    text_ = Digester().add(object_bytes(words_only)).add(text).digest();
  }
  /// Each once, in any order.
  void add_link(std::string_view title) { links_ += Digester().add(title).digest(); }
  void add_alias(std::string_view title) { names_ += Digester().add(title).digest(); }
  void add_tag(std::string_view tag) { names_ += Digester().add("tag").add(tag).digest(); }

  Digest digest() const {
    return Digester(head_).add(object_bytes(text_)).add(object_bytes(links_)).add(object_bytes(names_)).digest();
  }

 private:
  Digester head_;
  Digest text_;
  Digest links_;
  Digest names_;
};

inline Digest imported_link_digest(std::string_view from_key, std::string_view to_key) {
  return Digester().add("link").add(from_key).add(to_key).digest();
}

inline Digest removed_word_digest(std::string_view lemma) { return Digester().add("removed").add(lemma).digest(); }

}  // namespace freshet
