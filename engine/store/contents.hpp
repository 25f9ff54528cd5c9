#pragma once

#include <memory>
#include <string>

#include "engine/language/compile.hpp"
#include "engine/store/state.hpp"

namespace freshet {

/// What it takes to write a store anew, as today's format has it. Safe to use from any thread.
class StoreContents {
 public:
  explicit StoreContents(SharedState state) : state_(std::move(state)) {}
  virtual ~StoreContents() = default;

  /// Every format has the same keys, records, titles, links and bookmarks. All else has to come from the methods below.
  const State& state() const { return *state_; }

  Settings settings() const;
  /// The tables of a Lemmatizer.
  virtual Bytes language() const;
  virtual CompiledLexicon lexicon(const AttachedLexicon& attached) const;
  virtual RemovedWords removed_words() const;
  virtual std::string text(TextId id) const;
  virtual bool is_words_only(const Record& record) const { return record.words_only; }
  /// The store must have one.
  virtual Basis basis() const;

 private:
  SharedState state_;
};

using SharedContents = std::shared_ptr<const StoreContents>;

/// Of a store of any format. One of an earlier format answers no questions, and is only ever read to be written anew.
SharedContents contents_of(SharedState state);

/// Today's tables of a Lemmatizer for those of format 1. What was built in is compiled again, and a user's own is kept.
Blob upgrade_language(Bytes format_1_tables);

/// Whether the files hold anything of a record that has been removed or replaced: its text, an earlier version in a
/// lower layer, or a form, title, tag or key that only it had.
bool has_leftovers(const State& state);

}  // namespace freshet
