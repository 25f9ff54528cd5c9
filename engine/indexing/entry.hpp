#pragma once

#include <string>

#include "engine/store/state.hpp"
#include "freshet/article.hpp"

namespace freshet {

/// What is asked of one key.
struct Entry {
  enum class Effect {
    kByRevision,  ///< The record applies unless the store has a higher revision.
    kAlways,
    kReindex,  ///< It applies even though the store has the same.
    kErase,    ///< The key is left with no record.
  };

  static Entry of(Article article, bool authoritative, std::string_view language);
  /// A stored record, as it can be taken in again.
  static Entry replay(const State& state, ArticleId id, Effect effect);
  static Entry erasure(std::string key) { return {.key = std::move(key), .effect = Effect::kErase}; }

  std::string key;
  Effect effect = Effect::kByRevision;
  RecordKind kind = RecordKind::kTombstone;
  Digest source;
  Article article;
  /// Its titles are normalised already, and its text is for Tokenizer::split_joined().
  bool replayed = false;
};

/// About the bytes of the text that a record came from.
std::size_t source_bytes(const Record& record);
std::size_t source_bytes(const Article& article);

}  // namespace freshet
