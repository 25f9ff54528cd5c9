#include "engine/indexing/records.hpp"

#include <algorithm>

#include "engine/store/fingerprint.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

bool is_article(const std::optional<Record>& record) { return record && record->is_article(); }

std::vector<TitleId> only(TitleId title) { return title == kNo<TitleId> ? std::vector<TitleId>() : std::vector{title}; }

std::vector<TitleId> claimed_titles(const Record& record, std::span<const TitleId> aliases) {
  std::vector<TitleId> titles = only(record.title);
  titles.insert(titles.end(), aliases.begin(), aliases.end());
  std::ranges::sort(titles);
  return titles;
}

Replacement first_replacement(const Change& change, const Catalogue& catalogue) {
  Replacement replacement{{change.article, change.key}, catalogue.record(change.article)};
  if (change.revision_only) {
    const auto links = catalogue.links(change.article);
    const auto aliases = catalogue.aliases(change.article);
    replacement.change = {
        change.article, change.key, replacement.before, {links.begin(), links.end()}, {aliases.begin(), aliases.end()}};
  }
  return replacement;
}

void follow_with(Replacement& replacement, Change change) {
  std::optional<Record>& record = replacement.change.record;
  if (change.revision_only) {
    record->revision = change.record->revision;
    return;
  }
  if (is_article(record) && !(replacement.before && replacement.before->text == record->text)) {
    replacement.overtaken.push_back(record->text);
  }
  replacement.lapsed = replacement.lapsed || !is_article(change.record);
  change.reindexed = change.reindexed || replacement.change.reindexed;
  replacement.change = std::move(change);
}

const Replacement* find(std::span<const Replacement> replacements, ArticleId article) {
  const auto article_of = [](const Replacement& replacement) { return replacement.change.article; };
  const auto found = std::ranges::lower_bound(replacements, article, {}, article_of);
  return found != replacements.end() && article_of(*found) == article ? &*found : nullptr;
}

}  // namespace

std::vector<Replacement> replacements_of(std::span<const SharedBatch> batches, const Catalogue& before) {
  std::vector<Change*> changes;
  std::vector<std::uint64_t> articles;
  for (const SharedBatch& batch : batches) {
    for (Change& change : batch->changes) {
      changes.push_back(&change);
      articles.push_back(raw(change.article));
    }
  }
  std::vector<Replacement> replacements;
  replacements.reserve(changes.size());
  for (const std::uint32_t place : sorted_order(articles)) {
    Change& change = *changes[place];
    if (replacements.empty() || replacements.back().change.article != change.article) {
      replacements.push_back(first_replacement(change, before));
    }
    follow_with(replacements.back(), std::move(change));
  }
  return replacements;
}

void RecordChanges::replace(std::span<const Replacement> replacements) {
  for (const Replacement& replacement : replacements) {
    write_record(replacement);
    write_links(replacement);
    write_claims(replacement);
  }
  sort_distinct(dropped_);
  for (const auto& [from, to] : dropped_) set_imported(from, to, false);

  sort_distinct(contested_);
  std::vector<std::vector<Claim>> claims(contested_.size());
  for (const Replacement& replacement : replacements) {
    const Change& change = replacement.change;
    if (!change.record) continue;
    for (const TitleId title : claimed_titles(*change.record, change.aliases)) {
      const auto place = std::ranges::lower_bound(contested_, title);
      if (place == contested_.end() || *place != title) continue;
      claims[static_cast<std::size_t>(place - contested_.begin())].push_back(
          {change.article, change.key, *change.record});
    }
  }
  for (std::size_t i = 0; i < contested_.size(); ++i) write_name(contested_[i], std::move(claims[i]), replacements);
}

std::size_t RecordChanges::import(ArticleLinks links) {
  sort_distinct(links);
  const TableStack imported = before_.table(CatalogueTable::kImportedOut);
  std::erase_if(links, [&](const auto& link) {
    const auto [from, to] = link;
    return from == to || !is_article(before_.record(from)) || !is_article(before_.record(to)) ||
           imported.find(pair_key(raw(from), raw(to)));
  });
  for (const auto& [from, to] : links) set_imported(from, to, true);
  return links.size();
}

LinkCauses RecordChanges::take_causes() && {
  sort_distinct(causes_.sources);
  return std::move(causes_);
}

void RecordChanges::write_record(const Replacement& replacement) {
  const std::optional<Record>& record = replacement.change.record;
  if (replacement.before) totals_.remove(*replacement.before);
  if (record) totals_.add(*record);
  TableChanges& table = changes_[CatalogueTable::kRecords];
  const Key key = raw(replacement.change.article);
  record ? table.put(key, object_bytes(*record)) : table.erase(key);
}

void RecordChanges::write_links(const Replacement& replacement) {
  const ArticleId article = replacement.change.article;
  const auto links_before = replacement.before ? before_.links(article) : std::span<const TitleId>();
  if (!std::ranges::equal(links_before, replacement.change.links)) {
    write_list(CatalogueTable::kLinks, article, replacement.change.links);
    write_pairs(CatalogueTable::kLinksTo, article, links_before, replacement.change.links);
    causes_.sources.push_back(article);
  }
  if (!replacement.lapsed || !is_article(replacement.before)) return;
  for (const auto to : before_.table(CatalogueTable::kImportedOut).paired_with<ArticleId>(raw(article))) {
    dropped_.emplace_back(article, to);
  }
  for (const auto from : before_.table(CatalogueTable::kImportedIn).paired_with<ArticleId>(raw(article))) {
    dropped_.emplace_back(from, article);
  }
}

void RecordChanges::write_claims(const Replacement& replacement) {
  const Change& change = replacement.change;
  const Record was = replacement.before.value_or(Record{});
  const Record is = change.record.value_or(Record{});
  const auto aliases_before = replacement.before ? before_.aliases(change.article) : std::span<const TitleId>();
  const bool same_aliases = std::ranges::equal(aliases_before, change.aliases);
  if (same_aliases && was.title == is.title && was.redirect == is.redirect) return;

  if (!same_aliases) write_list(CatalogueTable::kAliases, change.article, change.aliases);
  write_pairs(CatalogueTable::kRedirectsTo, change.article, only(was.redirect), only(is.redirect));
  const std::vector<TitleId> claimed_before = claimed_titles(was, aliases_before);
  const std::vector<TitleId> claimed = claimed_titles(is, change.aliases);
  write_pairs(CatalogueTable::kClaims, change.article, claimed_before, claimed);
  if (was.title == is.title && was.redirect == is.redirect) {
    std::ranges::set_symmetric_difference(claimed_before, claimed, std::back_inserter(contested_));
  } else {
    std::ranges::set_union(claimed_before, claimed, std::back_inserter(contested_));
  }
}

void RecordChanges::write_name(TitleId title, std::vector<Claim> claims, std::span<const Replacement> replacements) {
  const auto naming_before = before_.naming(title);
  if (naming_before) {
    for (const auto id : before_.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(title))) {
      if (find(replacements, id) == nullptr) {
        claims.push_back({id, before_.keys().text(id), before_.record(id).value()});
      }
    }
    totals_.redirects -= before_.record(naming_before->record).value().title != title ? 1 : 0;
  }
  const Claim* winner = strongest_claim(title, claims);
  totals_.redirects += winner != nullptr && winner->record.title != title ? 1 : 0;
  const auto naming = winner != nullptr ? std::optional(winner->naming()) : std::nullopt;
  if (naming == naming_before) return;
  TableChanges& table = changes_[CatalogueTable::kNames];
  naming ? table.put(raw(title), object_bytes(*naming)) : table.erase(raw(title));
  causes_.titles.push_back(title);
}

void RecordChanges::set_imported(ArticleId from, ArticleId to, bool present) {
  const auto set = [&](CatalogueTable table, Key key) {
    present ? changes_[table].put(key) : changes_[table].erase(key);
  };
  set(CatalogueTable::kImportedOut, pair_key(raw(from), raw(to)));
  set(CatalogueTable::kImportedIn, pair_key(raw(to), raw(from)));
  const Digest digest = imported_link_digest(before_.keys().text(from), before_.keys().text(to));
  present ? totals_.content += digest : totals_.content -= digest;
  if (causes_.sources.empty() || causes_.sources.back() != from) causes_.sources.push_back(from);
}

void RecordChanges::write_list(CatalogueTable table, ArticleId article, std::span<const TitleId> titles) {
  titles.empty() ? changes_[table].erase(raw(article)) : changes_[table].put(raw(article), std::as_bytes(titles));
}

void RecordChanges::write_pairs(CatalogueTable table, ArticleId article, std::span<const TitleId> was,
                                std::span<const TitleId> is) {
  for (const TitleId title : was) {
    if (!std::ranges::binary_search(is, title)) changes_[table].erase(pair_key(raw(title), raw(article)));
  }
  for (const TitleId title : is) {
    if (!std::ranges::binary_search(was, title)) changes_[table].put(pair_key(raw(title), raw(article)));
  }
}

}  // namespace freshet
