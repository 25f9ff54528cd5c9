#include "engine/store/listed.hpp"

namespace freshet {

Listed Listed::decode(std::uint32_t id, Bytes stored) {
  Listed listed{.id = id, .facts = object_of<Facts>(stored)};
  stored = stored.subspan(sizeof(Facts));
  for (std::size_t i = 0; i < listed.facts.tokens; ++i, stored = stored.subspan(sizeof(PhraseToken))) {
    listed.phrase.push_back(object_of<PhraseToken>(stored));
  }
  listed.text = text_of(stored);
  return listed;
}

Blob Listed::encode() const {
  Blob stored;
  append(stored, object_bytes(facts));
  append(stored, std::as_bytes(std::span(phrase)));
  append(stored, bytes_of(text));
  return stored;
}

std::uint64_t Listed::changed_occurrences(const Catalogue& catalogue) const {
  const WordEntry gauge = catalogue.word(phrase[facts.gauge].word);
  return gauge.count == 0 ? facts.count : gauge.turnover - facts.turnover;
}

Listed listed_at(const Views& views, std::uint32_t id) {
  return Listed::decode(id, views.table(ViewTable::kListed).find(id).value());
}

std::vector<Listed> find_listed(const Views& views, const Phrase& phrase) {
  std::vector<Listed> found;
  views.table(ViewTable::kListedIds).scan(listed_key(phrase, 0), listed_key(phrase, ~0U), [&](Key key, Bytes) {
    Listed listed = listed_at(views, static_cast<std::uint32_t>(key));
    if (same_words(listed.phrase, phrase)) found.push_back(std::move(listed));
  });
  return found;
}

void for_each_listed(const Views& views, const std::function<void(Listed)>& visit) {
  views.table(ViewTable::kListed).scan([&](Key id, Bytes stored) {
    visit(Listed::decode(static_cast<std::uint32_t>(id), stored));
  });
}

}  // namespace freshet
