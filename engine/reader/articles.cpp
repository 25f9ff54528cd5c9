#include "engine/reader/articles.hpp"

#include <algorithm>

#include "engine/store/page_url.hpp"
#include "engine/store/state.hpp"
#include "operators/text/titles.hpp"
#include "operators/title_terms.hpp"

namespace freshet {
namespace {

template <Identifier Id>
std::vector<std::string> sorted_texts(const Dictionary<Id>& dictionary, std::span<const Id> ids) {
  std::vector<std::string> texts;
  for (const Id id : ids) texts.emplace_back(dictionary.text(id));
  std::ranges::sort(texts);
  return texts;
}

// A hub's links are not read, since enough are left even if the newer layers have erased some.
std::size_t count_links(const TableStack& links, std::uint32_t target, std::size_t enough) {
  std::size_t entries = 0;
  for (std::size_t level = 0; level < links.depth(); ++level) {
    const Table& table = links.level(level);
    if (table.size() + table.erasures() == 0) continue;
    const std::size_t erased =
        table.erasures_before(pair_key(target, ~0U)) - table.erasures_before(pair_key(target, 0));
    entries -= std::min(entries, erased);
    entries += table.lower_bound(pair_key(target, ~0U)) - table.lower_bound(pair_key(target, 0));
  }
  return entries == 0 || entries > 2 * enough ? entries : links.paired_with<ArticleId>(target).size();
}

}  // namespace

std::uint64_t Articles::count() const { return state_.totals.articles; }
std::uint64_t Articles::link_count() const { return state_.totals.links; }
std::uint32_t Articles::id_bound() const { return state_.catalogue.keys().size(); }

void Articles::for_each(const std::function<void(ArticleId)>& visit) const {
  state_.catalogue.for_each_record([&](ArticleId id, const Record& record) {
    if (record.is_article()) visit(id);
  });
}

std::optional<ArticleId> Articles::find_record(const ArticleName& name) const {
  const Catalogue& catalogue = state_.catalogue;
  if (name.kind == ArticleName::Kind::kId) {
    const auto id = catalogue.keys().find(key_of_id(name.text));
    return id && catalogue.record(*id).value_or(Record()).is_live() ? id : std::nullopt;
  }
  const auto named = find_title(name.text);
  if (!named || catalogue.record(record_named(*named)).value().title != named) return std::nullopt;
  return record_named(*named);
}

std::optional<ArticleId> Articles::find(const ArticleName& name) const {
  if (name.kind == ArticleName::Kind::kTitle) return resolve(find_title(name.text).value_or(kNo<TitleId>));
  const auto id = find_record(name);
  if (!id) return std::nullopt;
  const Record record = state_.catalogue.record(*id).value();
  return record.is_article() ? id : resolve(record.redirect);
}

std::optional<TitleId> Articles::find_title(std::string_view written) const {
  const std::string localized = localize_title(std::string(written), state_.settings.language);
  for (const std::string& normal : {normalize_title(written, true), normalize_title(localized)}) {
    const auto found = state_.catalogue.titles().find(normal);
    if (found && state_.catalogue.naming(*found)) return found;
  }
  return std::nullopt;
}

std::vector<TitleId> Articles::titles_keyed(std::string_view key) const {
  std::vector<TitleId> titles = state_.catalogue.titles_keyed(key);
  std::erase_if(titles, [&](TitleId each) { return !state_.catalogue.naming(each) || name_key(text(each)) != key; });
  return titles;
}

void Articles::for_each_title(std::size_t begin, std::size_t end, const std::function<void(TitleId)>& visit) const {
  const TableStack names = state_.catalogue.table(CatalogueTable::kNames);
  names.scan(begin, end - 1, [&](Key named, Bytes) { visit(static_cast<TitleId>(named)); });
}

std::uint32_t Articles::title_bound() const { return state_.catalogue.titles().size(); }
std::string_view Articles::text(TitleId title) const { return state_.catalogue.titles().text(title); }
ArticleId Articles::record_named(TitleId title) const { return state_.catalogue.naming(title).value().record; }
std::optional<ArticleId> Articles::resolve(TitleId title) const { return state_.links().resolve(title); }

std::string_view Articles::title(ArticleId record) const {
  return state_.catalogue.title_of(state_.catalogue.record(record).value());
}

std::string_view Articles::given_id(ArticleId record) const { return state_.catalogue.given_id(record); }

ArticleName Articles::key(ArticleId record) const {
  if (const std::string_view id = given_id(record); !id.empty()) return ArticleName::id(std::string(id));
  return ArticleName::title(std::string(state_.catalogue.keys().text(record).substr(key_of_title({}).size())));
}

bool Articles::owns_title(ArticleId record) const {
  return resolve(state_.catalogue.record(record).value().title) == record;
}

void Articles::prefetch(std::span<const std::uint32_t> articles) const {
  const Catalogue& catalogue = state_.catalogue;
  std::vector<Key> keys(articles.begin(), articles.end());
  catalogue.table(CatalogueTable::kRecords).prefetch(keys);
  for (Key& key : keys) key = raw(catalogue.record(static_cast<ArticleId>(key)).value().title);
  catalogue.table(CatalogueTable::kTitleTexts).prefetch(keys);
  for (Key& key : keys) key = pair_key(static_cast<std::uint32_t>(key), 0);
  catalogue.table(CatalogueTable::kLinksTo).prefetch(keys);
}

std::uint32_t Articles::length(ArticleId article) const { return state_.catalogue.record(article).value().tokens; }

StoredArticle Articles::stored(ArticleId article) const {
  const Catalogue& catalogue = state_.catalogue;
  const Record record = catalogue.record(article).value();
  return {.id = std::string(given_id(article)),
          .title = std::string(title(article)),
          .revision = record.revision,
          .text = state_.texts.written(state_.texts.forms(record.text)),
          .tags = sorted_texts(catalogue.tags(), catalogue.tags_of(article)),
          .links_out = sorted_texts(catalogue.titles(), catalogue.links(article)),
          .words_only = record.words_only};
}

ScoredArticle Articles::describe(Match match) const {
  return {std::string(given_id(ArticleId{match.id})), std::string(title(ArticleId{match.id})), match.score};
}

std::string Articles::url(ArticleId article) const { return page_url(state_, title(article), given_id(article)); }

TieOrder Articles::order() const {
  return [articles = *this](std::uint32_t a, std::uint32_t b) {
    const int by_title = articles.title(ArticleId{a}).compare(articles.title(ArticleId{b}));
    return by_title != 0 ? by_title < 0 : articles.given_id(ArticleId{a}) < articles.given_id(ArticleId{b});
  };
}

std::optional<TagId> Articles::find_tag(std::string_view text) const { return state_.catalogue.tags().find(text); }

void Articles::for_each_tag(const std::function<void(TagId, std::string_view)>& visit) const {
  state_.catalogue.tags().for_each(visit);
}

std::string_view Articles::text(TagId tag) const { return state_.catalogue.tags().text(tag); }
std::span<const TagId> Articles::tags(ArticleId article) const { return state_.catalogue.tags_of(article); }

std::vector<ArticleId> Articles::targets(ArticleId article) const { return state_.links().targets(article); }
std::vector<ArticleId> Articles::linked(ArticleId article) const { return state_.links().neighbours(article); }

std::size_t Articles::links_to(ArticleId article, std::size_t enough) const {
  const Catalogue& catalogue = state_.catalogue;
  const TitleId own = catalogue.record(article).value().title;
  return std::min(enough, count_links(catalogue.table(CatalogueTable::kLinksTo), raw(own), enough) +
                              count_links(catalogue.table(CatalogueTable::kImportedIn), raw(article), enough));
}

}  // namespace freshet
