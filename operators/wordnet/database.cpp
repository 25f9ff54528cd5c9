#include "operators/wordnet/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>

#include "freshet/errors.hpp"
#include "operators/language/morphology.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::wordnet {
namespace {

constexpr std::array<std::string_view, 4> kFileSuffixes{"noun", "verb", "adj", "adv"};
/// In the order of Relation.
constexpr std::array<std::string_view, 9> kPointerSymbols{"@", "~", "&", "^", "$", "+", "\\", "!", ";u"};

/// The fields of a line, which spaces separate.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) { skip_spaces(); }

  bool done() const { return rest_.empty(); }

  std::string_view text() {
    if (done()) throw InputError("the line ends too soon");
    const std::string_view field = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(field.size());
    skip_spaces();
    return field;
  }

  std::uint32_t number(int base = 10) {
    if (const auto value = to_number<std::uint32_t>(text(), base)) return *value;
    throw InputError("a number was expected");
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view rest_;
};

/// `names` has a character for nouns, verbs, adjectives, adverbs and satellite adjectives.
PartOfSpeech part_of_speech(std::string_view field, std::string_view names) {
  const std::size_t index = field.empty() ? std::string_view::npos : names.find(field.front());
  if (index == std::string_view::npos) throw InputError("a part of speech was expected");
  return index < kPartsOfSpeech.size() ? kPartsOfSpeech[index] : PartOfSpeech::kAdjective;
}

std::string plain_word(std::string_view field) {
  std::string word = fold_case(field);
  std::ranges::replace(word, '_', ' ');
  return word;
}

Database::Member parse_member(std::string_view field) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  field = field.substr(0, field.find('('));  // An adjective may end in its position, as in "galore(ip)".
  const auto capitals = std::ranges::count_if(field, is_capital);
  return {.word = plain_word(field), .capitalized = capitals > 0, .name = capitals == 1 && is_capital(field.front())};
}

/// Many senses have no usage pointer, but a definition such as "a disparaging term for ...".
bool defines_offensive_term(std::string_view gloss) {
  constexpr std::array<std::string_view, 7> kJudgements{"offensive", "derogatory", "disparaging", "pejorative",
                                                        "vulgar",    "obscene",    "ethnic"};
  constexpr std::array<std::string_view, 6> kNouns{" term", ") term", " name", " slang", " word for", " slur)"};
  const std::string_view definition = gloss.substr(0, gloss.find(';'));
  return definition.find("considered offensive") != std::string_view::npos ||
         std::ranges::any_of(kJudgements, [&](std::string_view judgement) {
           const std::size_t at = definition.find(judgement);
           return at != std::string_view::npos && std::ranges::any_of(kNouns, [&](std::string_view noun) {
                    return definition.substr(at + judgement.size()).starts_with(noun);
                  });
         });
}

void mark_offensive_members(std::vector<Database::Synset>& synsets) {
  constexpr std::array<std::string_view, 3> kUsages{"ethnic slur", "disparagement", "obscenity"};
  // Words that WordNet, written in the 1990s, leaves unmarked in some sense.
  constexpr std::array<std::string_view, 9> kUnmarked{"negro",     "negroid", "negress", "jewess",    "mulatto",
                                                      "mongoloid", "squaw",   "gyp",     "half-breed"};
  for (Database::Synset& synset : synsets) {
    bool all = defines_offensive_term(synset.gloss);
    for (const Database::Pointer& pointer : synset.pointers) {
      if (pointer.relation != Relation::kUsage) continue;
      if (std::ranges::count(kUsages, synsets[pointer.synset].members.front().word) == 0) continue;
      all |= pointer.source == 0;
      if (pointer.source != 0) synset.members[pointer.source - 1].offensive = true;
    }
    for (Database::Member& member : synset.members) {
      member.offensive |= all || std::ranges::count(kUnmarked, member.word) > 0;
    }
  }
}

class Parser {
 public:
  explicit Parser(const FileSource& read) : read_(read) {}

  Database parse() && {
    std::array<std::string, kFileSuffixes.size()> data;
    // Pointers lead forwards and between files, so every synset is numbered before any is read.
    for (const PartOfSpeech pos : kPartsOfSpeech) {
      data[index_of(pos)] = read_(file("data.{}", pos));
      each_line(file("data.{}", pos), data[index_of(pos)], [&](std::string_view line) { number_synset(line, pos); });
    }
    for (const PartOfSpeech pos : kPartsOfSpeech) {
      each_line(file("data.{}", pos), data[index_of(pos)], [&](std::string_view line) { add_synset(line, pos); });
      each_line(file("index.{}", pos), [&](std::string_view line) { add_entry(Fields(line), pos); });
      each_line(file("{}.exc", pos), [&](std::string_view line) { add_irregular_forms(Fields(line), pos); });
    }
    each_line("cntlist.rev", [&](std::string_view line) { add_count(Fields(line)); });
    mark_offensive_members(database_.synsets);
    return std::move(database_);
  }

 private:
  using LineHandler = std::function<void(std::string_view)>;

  static std::size_t index_of(PartOfSpeech pos) { return static_cast<std::size_t>(pos); }

  static std::string file(fmt::format_string<const std::string_view&> pattern, PartOfSpeech pos) {
    return fmt::format(pattern, kFileSuffixes[index_of(pos)]);
  }

  static void each_line(const std::string& name, std::string_view text, const LineHandler& handle) {
    for (std::size_t number = 1; !text.empty(); ++number) {
      std::string_view line = take_until(text, "\n");
      if (line.ends_with('\r')) line.remove_suffix(1);
      try {
        if (!line.empty() && line.front() != ' ') handle(line);  // The lines of the licence are indented.
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}:{}: {}", name, number, error.what()));
      }
    }
  }

  void each_line(const std::string& name, const LineHandler& handle) const { each_line(name, read_(name), handle); }

  void number_synset(std::string_view line, PartOfSpeech pos) {
    if (!synset_at_[index_of(pos)].emplace(Fields(line).number(), synset_count_++).second) {
      throw InputError("two synsets have this offset");
    }
  }

  std::uint32_t synset_at(std::uint32_t offset, PartOfSpeech pos) const {
    const auto found = synset_at_[index_of(pos)].find(offset);
    if (found == synset_at_[index_of(pos)].end()) throw InputError(fmt::format("there is no synset {:08}", offset));
    return found->second;
  }

  void add_synset(std::string_view line, PartOfSpeech pos) {
    const std::size_t bar = std::min(line.find('|'), line.size());
    Database::Synset synset{.pos = pos, .gloss = std::string(line.substr(std::min(bar + 2, line.size())))};
    Fields fields(line.substr(0, bar));
    for (int skipped = 0; skipped < 3; ++skipped) fields.text();  // Offset, lexicographer's file and type.
    for (std::uint32_t left = fields.number(16); left > 0; --left) {
      synset.members.push_back(parse_member(fields.text()));
      fields.text();
    }
    if (synset.members.empty()) throw InputError("a synset has no words");
    for (std::uint32_t left = fields.number(); left > 0; --left) add_pointer(fields, synset);
    database_.synsets.push_back(std::move(synset));
  }

  void add_pointer(Fields& fields, Database::Synset& synset) const {
    const auto* symbol = std::ranges::find(kPointerSymbols, fields.text());
    const std::uint32_t offset = fields.number();
    const std::uint32_t target = synset_at(offset, part_of_speech(fields.text(), "nvars"));
    const std::uint32_t members = fields.number(16);
    if ((members >> 8) > synset.members.size()) throw InputError("a pointer leads from a word that is not there");
    if (symbol == kPointerSymbols.end()) return;
    synset.pointers.push_back({static_cast<Relation>(symbol - kPointerSymbols.begin()), target,
                               static_cast<std::uint8_t>(members >> 8), static_cast<std::uint8_t>(members)});
  }

  void add_entry(Fields fields, PartOfSpeech pos) {
    Database::Entry entry{.word = plain_word(fields.text()), .pos = pos};
    fields.text();
    const std::uint32_t senses = fields.number();
    for (std::uint64_t left = std::uint64_t{fields.number()} + 2; left > 0; --left) fields.text();
    for (std::uint32_t rank = 1; rank <= senses; ++rank) {
      entry.senses.push_back({synset_at(fields.number(), pos), rank});
    }
    entry_of_[index_of(pos)].emplace(entry.word, database_.entries.size());
    database_.entries.push_back(std::move(entry));
  }

  void add_irregular_forms(Fields fields, PartOfSpeech pos) {
    const std::string form = plain_word(fields.text());
    while (!fields.done()) database_.irregular_forms.push_back({form, plain_word(fields.text()), pos});
  }

  /// The counts were made for an older release, so some are of senses that have gone.
  void add_count(Fields fields) {
    const std::string_view key = fields.text();
    const std::size_t percent = key.find('%');
    if (percent == std::string_view::npos) throw InputError("a sense key was expected");
    const auto& entries = entry_of_[index_of(part_of_speech(key.substr(percent + 1), "12345"))];
    const std::uint32_t sense = fields.number() - 1;
    const std::uint32_t count = fields.number();
    const auto entry = entries.find(plain_word(key.substr(0, percent)));
    if (entry == entries.end()) return;
    auto& senses = database_.entries[entry->second].senses;
    if (sense < senses.size()) senses[sense].tagged += count;
  }

  const FileSource& read_;
  Database database_;
  std::uint32_t synset_count_ = 0;
  std::array<std::unordered_map<std::uint32_t, std::uint32_t>, kFileSuffixes.size()> synset_at_;
  std::array<std::unordered_map<std::string, std::size_t>, kFileSuffixes.size()> entry_of_;
};

}  // namespace

Database parse_database(const FileSource& read) { return Parser(read).parse(); }

}  // namespace freshet::wordnet
