#include "engine/store/catalogue.hpp"

#include <algorithm>
#include <tuple>

#include "engine/store/counts.hpp"

namespace freshet {

WordEntry Catalogue::word(WordId id) const { return word_entry(table(CatalogueTable::kWords).find(raw(id))); }

std::optional<WordId> Catalogue::find_stop_word(std::string_view term) const {
  const std::optional<WordId> id = words().find(stop_word_key(term));
  return id && stop_word(*id).count > 0 ? id : std::nullopt;
}

WordEntry Catalogue::stop_word(WordId id) const { return word_entry(table(CatalogueTable::kStopWords).find(raw(id))); }

std::uint64_t Catalogue::count(FormId id) const {
  const std::optional<Bytes> stored = table(CatalogueTable::kForms).find(raw(id));
  return stored ? get_counts<1>(*stored)[0] : 0;
}

std::vector<FormId> Catalogue::forms_of(WordId id) const {
  return table(CatalogueTable::kWordForms).paired_with<FormId>(raw(id));
}

void Catalogue::for_each_word(const std::function<void(WordId, const WordEntry&)>& visit) const {
  table(CatalogueTable::kWords).scan([&](Key key, Bytes stored) {
    visit(static_cast<WordId>(key), word_entry(stored));
  });
}

std::optional<Record> Catalogue::record(ArticleId id) const {
  return table(CatalogueTable::kRecords).get<Record>(raw(id));
}

void Catalogue::for_each_record(const std::function<void(ArticleId, const Record&)>& visit) const {
  table(CatalogueTable::kRecords).scan([&](Key key, Bytes stored) {
    visit(static_cast<ArticleId>(key), object_of<Record>(stored));
  });
}

std::string_view Catalogue::given_id(ArticleId id) const { return id_in_key(keys().text(id)); }

std::string_view Catalogue::title_of(const Record& record) const {
  return record.title == kNo<TitleId> ? std::string_view() : titles().text(record.title);
}

std::vector<TitleId> Catalogue::titles_keyed(std::string_view name_key) const {
  return table(CatalogueTable::kNameKeys).paired_with<TitleId>(dictionary_hash(name_key));
}

std::optional<Naming> Catalogue::naming(TitleId title) const {
  return table(CatalogueTable::kNames).get<Naming>(raw(title));
}

const Claim* strongest_claim(TitleId title, std::span<const Claim> claims) {
  const auto strength = [&](const Claim& claim) {
    const std::string_view id = id_in_key(claim.key);
    const bool is_number = id.find_first_not_of("0123456789") == std::string_view::npos;
    return std::tuple(claim.record.title == title, claim.record.is_article(), !is_number, is_number ? id.size() : 0,
                      claim.key);
  };
  return claims.empty() ? nullptr : &*std::ranges::max_element(claims, {}, strength);
}

}  // namespace freshet
