#include "engine/indexing/entry.hpp"

#include "engine/store/occurrences.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

// What a record costs however short it is.
constexpr std::size_t kRecordBytes = 256;

RecordKind kind_of(const Article& article) {
  if (article.deleted) return RecordKind::kTombstone;
  if (!normalize_link(article.redirect_to).empty()) return RecordKind::kRedirect;
  return is_blank(article.text) ? RecordKind::kBlank : RecordKind::kArticle;
}

Digest source_digest(const Article& article, RecordKind kind) {
  Digester digester;
  digester.add(object_bytes(kind));
  if (kind != RecordKind::kArticle && kind != RecordKind::kRedirect) return digester.digest();
  digester.add(object_bytes(article.case_sensitive_titles)).add(article.title).add(article.redirect_to);
  if (kind == RecordKind::kRedirect) return digester.digest();
  digester.add(article.text).add(object_bytes(article.tags.size())).add(object_bytes(article.links_out.size()));
  for (const std::string& tag : article.tags) digester.add(tag);
  for (const std::string& link : article.links_out) digester.add(link);
  for (const std::string& alias : article.redirects) digester.add(alias);
  return digester.digest();
}

}  // namespace

Entry Entry::of(Article article, bool authoritative, std::string_view language) {
  localize_titles(article, language);
  std::erase_if(article.tags, is_blank);
  sort_distinct(article.tags);
  Entry entry;
  entry.key = article.id.empty() ? key_of_title(normalize_title(article.title, article.case_sensitive_titles))
                                 : key_of_id(article.id);
  if (authoritative || (article.deleted && article.revision == 0)) entry.precedence = Precedence::kAlways;
  entry.kind = kind_of(article);
  entry.source = source_digest(article, entry.kind);
  entry.article = std::move(article);
  return entry;
}

Entry Entry::replay(const State& state, ArticleId id, Precedence precedence) {
  const Catalogue& catalogue = state.catalogue;
  const Record record = catalogue.record(id).value();
  if (record.kind == RecordKind::kTombstone && record.revision == 0) precedence = Precedence::kAlways;
  Entry entry{std::string(catalogue.keys().text(id)),
              precedence,
              record.kind,
              record.source,
              {},
              true,
              state.is_words_only(record)};
  Article& article = entry.article;
  article.revision = record.revision;
  article.title = catalogue.title_of(record);
  article.case_sensitive_titles = record.case_sensitive;
  if (record.redirect != kNo<TitleId>) article.redirect_to = catalogue.titles().text(record.redirect);
  if (record.is_article()) article.text = text_of(state, record.text);
  for (const TitleId link : catalogue.links(id)) article.links_out.emplace_back(catalogue.titles().text(link));
  for (const TitleId alias : catalogue.aliases(id)) article.redirects.emplace_back(catalogue.titles().text(alias));
  for (const TagId tag : catalogue.tags_of(id)) article.tags.emplace_back(catalogue.tags().text(tag));
  return entry;
}

std::size_t source_bytes(const Record& record) {
  constexpr std::size_t kBytesPerToken = 12;
  return kRecordBytes + kBytesPerToken * record.tokens;
}

std::size_t source_bytes(const Article& article) {
  const std::size_t titles = article.links_out.size() + article.redirects.size() + article.tags.size();
  return kRecordBytes + article.text.size() + titles * sizeof(std::string);
}

}  // namespace freshet
