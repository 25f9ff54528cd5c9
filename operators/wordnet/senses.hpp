#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/primitives/packed_arrays.hpp"
#include "operators/wordnet/database.hpp"

namespace freshet::wordnet {

/// The senses of WordNet's common words and phrases, less those that are offensive. A view of compiled tables, in
/// which words and synsets are numbered from 0.
class Senses {
 public:
  struct Sense {
    std::uint32_t synset;
    float weight;  ///< As Database::Sense has it.
  };

  struct Link {
    std::uint32_t synset : 24;
    std::uint32_t relation : 8;
  };

  /// A content word of a gloss.
  struct Mention {
    static constexpr std::uint32_t kWholeDefinition = 255;

    std::uint32_t word : 24;
    /// How nearly the word is the definition by itself; 0 if it only gives the topic.
    std::uint32_t defines : 8;
  };

  /// A synset that a word nearly defines by itself, as "bright" does "brilliant".
  struct Defined {
    std::uint32_t synset : 24;
    std::uint32_t defines : 8;  ///< As in Mention.
  };

  /// What stands beside a synset's words in its examples, as bits of english::word_class().
  struct Setting {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
  };

  /// A word that definitions join to another with "or" or "and", as in "sharp or harsh".
  struct Partner {
    static constexpr std::uint32_t kMostTimes = 255;

    std::uint32_t word : 24;
    std::uint32_t times : 8;
  };

  /// `compiled` is aligned to 8 bytes and outlives this. If it is empty, no word is known.
  explicit Senses(Bytes compiled);

  std::optional<std::uint32_t> find(std::string_view word) const { return words_.find(word); }
  std::string_view word(std::uint32_t number) const { return words_[number]; }
  /// In every part of speech.
  std::span<const Sense> senses(std::uint32_t word) const { return senses_[word]; }
  /// The summed weight of a word's senses in one part of speech, or in all.
  float weight(std::uint32_t word, std::optional<PartOfSpeech> part) const;
  /// The most telling in each part of speech.
  std::span<const Defined> defined_by(std::uint32_t word) const { return defined_[word]; }
  std::span<const Partner> partners(std::uint32_t word) const { return partners_[word]; }
  /// Whether the word is an insult or an obscenity that has no common harmless use.
  bool is_offensive(std::string_view word) const { return offensive_.contains(word); }

  PartOfSpeech pos(std::uint32_t synset) const { return static_cast<PartOfSpeech>(parts_of_speech_[synset]); }
  std::span<const std::uint32_t> members(std::uint32_t synset) const { return members_[synset]; }
  std::span<const Mention> gloss(std::uint32_t synset) const { return glosses_[synset]; }
  Setting setting(std::uint32_t synset) const { return settings_[synset]; }

  using Visitor = std::function<void(std::uint32_t synset, float weight)>;
  /// Visits the synsets at the end of a path of relations. A step that has n links divides the weight by the root of
  /// n, and is not taken if n is above `widest`.
  void walk(std::uint32_t synset, std::span<const Relation> path, float weight, std::size_t widest,
            const Visitor& visit) const;

 private:
  StringTable words_;
  StringTable offensive_;
  Lists<Sense> senses_;
  std::span<const std::uint8_t> parts_of_speech_;
  Lists<std::uint32_t> members_;
  Lists<Link> links_;
  Lists<Mention> glosses_;
  std::span<const Setting> settings_;
  Lists<Defined> defined_;
  Lists<Partner> partners_;
};

/// The words that mean the opposite of one word: its antonyms ("big", "little"), their near synonyms ("tiny"), and
/// its negations by a prefix ("unhappy"), which are known without WordNet too.
class Opposites {
 public:
  /// `senses` outlives this.
  Opposites(const Senses& senses, std::string_view lemma);

  bool contains(std::string_view lemma) const;

 private:
  const Senses* senses_;
  std::string lemma_;
  // Sorted synsets.
  std::vector<std::uint32_t> antonyms_;
  std::vector<std::uint32_t> like_antonyms_;
  std::vector<std::uint32_t> like_itself_;
};

}  // namespace freshet::wordnet
