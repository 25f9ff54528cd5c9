#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/lsm/layers.hpp"
#include "operators/forms.hpp"
#include "operators/primitives/hash.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

/// A dictionary is two tables: texts by id, and the pairs (hash of the text, id).
enum class CatalogueTable : TableId {
  kKeyTexts,
  kKeyIds,
  kTitleTexts,
  kTitleIds,
  kFormTexts,
  kFormIds,
  kWordTexts,
  kWordIds,
  kForms,        ///< FormId → its count
  kWordForms,    ///< (WordId, FormId), of content words
  kWords,        ///< WordId → WordEntry, while it occurs
  kRecords,      ///< ArticleId → Record
  kLinks,        ///< ArticleId → TitleId[]
  kAliases,      ///< ArticleId → TitleId[], the redirects that it lists
  kClaims,       ///< (TitleId, ArticleId) for each title and alias
  kNames,        ///< TitleId → Naming
  kLinksTo,      ///< (TitleId, ArticleId) for each link
  kRedirectsTo,  ///< (TitleId, ArticleId) for each redirect record
  kImportedOut,  ///< (ArticleId, ArticleId), from and to
  kImportedIn,   ///< (ArticleId, ArticleId), to and from
  kDeadRows,     ///< A segment's file number → a bit for each row
  kFormClasses,  ///< FormId → FormClass
  kStopWords,    ///< WordId → WordEntry, while it occurs
  kTagTexts,
  kTagIds,
  kTags,      ///< ArticleId → TagId[]
  kNameKeys,  ///< (hash of its name_key(), TitleId) for each title that has ever been claimed
  kCount
};

enum class RecordKind : std::uint16_t { kArticle, kRedirect, kBlank, kTombstone };

/// What the store knows of a key.
struct Record {
  Digest source;   ///< Of the record as it was sent, less its revision.
  Digest content;  ///< Its share of the fingerprint.
  std::uint64_t revision = 0;
  TextId text = kNo<TextId>;
  TitleId title = kNo<TitleId>;
  TitleId redirect = kNo<TitleId>;
  std::uint32_t tokens = 0;  ///< Content words, less removed ones.
  RecordKind kind = RecordKind::kTombstone;
  bool case_sensitive = false;
  bool words_only = false;  ///< Its text came through an upgrade, from a store that kept no punctuation.

  bool is_article() const { return kind == RecordKind::kArticle; }
  bool is_live() const { return is_article() || kind == RecordKind::kRedirect; }
};

struct WordEntry {
  std::uint64_t count = 0;
  std::uint64_t articles = 0;
  /// Occurrences that have come, gone or got new neighbours. It only grows, and is not exact state.
  std::uint64_t turnover = 0;
};

/// The record that a title names.
struct Naming {
  ArticleId record;
  TitleId redirect;  ///< None if the record is an article.

  bool operator==(const Naming&) const = default;
};

/// A key's text is "i" and an id, or "t" and a normalised title.
inline std::string key_of_id(std::string_view id) { return "i" + std::string(id); }
inline std::string key_of_title(std::string_view title) { return "t" + std::string(title); }
/// Empty for the key of a title.
inline std::string_view id_in_key(std::string_view key) { return key.starts_with('i') ? key.substr(1) : ""; }

inline std::uint32_t dictionary_hash(std::string_view text) { return static_cast<std::uint32_t>(hash64(text)); }

/// Texts and their dense ids. An entry stays for good, even when nothing uses it any more.
template <Identifier Id>
class Dictionary {
 public:
  Dictionary(const Layers& layers, CatalogueTable texts) : texts_(layers, raw(texts)), ids_(layers, raw(texts) + 1) {}

  /// Ids are below this.
  std::uint32_t size() const { return static_cast<std::uint32_t>(texts_.size_bound()); }
  std::string_view text(Id id) const { return text_of(texts_.find(raw(id)).value()); }

  std::optional<Id> find(std::string_view wanted) const {
    const std::uint32_t hash = dictionary_hash(wanted);
    for (std::size_t level = 0; level < ids_.depth(); ++level) {
      const Table& pairs = ids_.level(level);
      for (std::size_t i = pairs.lower_bound(pair_key(hash, 0)); i < pairs.size() && pairs.key(i) >> 32 == hash; ++i) {
        const Id id{static_cast<std::uint32_t>(pairs.key(i))};
        if (text(id) == wanted) return id;
      }
    }
    return std::nullopt;
  }

  void for_each(const std::function<void(Id, std::string_view)>& visit) const {
    texts_.scan([&](Key key, Bytes value) { visit(static_cast<Id>(key), text_of(value)); });
  }

 private:
  TableStack texts_;
  TableStack ids_;
};

/// All exact state except the texts: dictionaries, counts, records and links. Its results must not outlive it.
class Catalogue {
 public:
  Catalogue() = default;
  explicit Catalogue(Layers layers) : layers_(std::move(layers)) {}

  const Layers& layers() const { return layers_; }
  TableStack table(CatalogueTable id) const { return {layers_, raw(id)}; }

  Dictionary<ArticleId> keys() const { return {layers_, CatalogueTable::kKeyTexts}; }
  Dictionary<TitleId> titles() const { return {layers_, CatalogueTable::kTitleTexts}; }
  Dictionary<FormId> forms() const { return {layers_, CatalogueTable::kFormTexts}; }
  Dictionary<TagId> tags() const { return {layers_, CatalogueTable::kTagTexts}; }
  /// Lemmas, and the stop_word_key() of each stop word.
  Dictionary<WordId> words() const { return {layers_, CatalogueTable::kWordTexts}; }

  /// Zeros for a word that does not occur, or is a stop word.
  WordEntry word(WordId id) const;
  /// The stop word with that Lemmatizer::term(), if it occurs.
  std::optional<WordId> find_stop_word(std::string_view term) const;
  WordEntry stop_word(WordId id) const;
  std::uint64_t count(FormId id) const;
  /// Every form that the word has ever had, also those whose count is now 0.
  std::vector<FormId> forms_of(WordId id) const;
  /// The words that occur, in order of id.
  void for_each_word(const std::function<void(WordId, const WordEntry&)>& visit) const;

  std::optional<Record> record(ArticleId id) const;
  /// Of every kind, in order of id.
  void for_each_record(const std::function<void(ArticleId, const Record&)>& visit) const;
  /// The id that the record was given; empty if it has none.
  std::string_view given_id(ArticleId id) const;
  /// Empty if it has none.
  std::string_view title_of(const Record& record) const;

  /// Distinct, in order of id.
  std::span<const TitleId> links(ArticleId id) const { return array_of<TitleId>(list(CatalogueTable::kLinks, id)); }
  std::span<const TitleId> aliases(ArticleId id) const { return array_of<TitleId>(list(CatalogueTable::kAliases, id)); }
  std::span<const TagId> tags_of(ArticleId id) const { return array_of<TagId>(list(CatalogueTable::kTags, id)); }
  std::optional<Naming> naming(TitleId title) const;
  /// The titles that have that name_key() and have ever named a record, and by chance a few others.
  std::vector<TitleId> titles_keyed(std::string_view name_key) const;

 private:
  Bytes list(CatalogueTable lists, ArticleId id) const { return table(lists).find(raw(id)).value_or(Bytes()); }

  Layers layers_;
};

/// A live record that bears a title, or lists it as a redirect.
struct Claim {
  ArticleId id;
  std::string_view key;
  Record record;

  Naming naming() const { return {id, record.redirect}; }
};

/// A title names an article before a redirect, a redirect before an article that lists it, and then the record with
/// the greatest id. Null if there is no claim.
const Claim* strongest_claim(TitleId title, std::span<const Claim> claims);

}  // namespace freshet
