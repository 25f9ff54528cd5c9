// From what a user writes to a store's articles, and back.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/answers.hpp"
#include "freshet/article.hpp"
#include "operators/algebra/top.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

class State;

/// The articles, titles, tags and links of one epoch, which must outlive it.
class Articles {
 public:
  explicit Articles(const State& state) : state_(state) {}

  std::uint64_t count() const;
  std::uint64_t link_count() const;
  /// Ids are below this.
  std::uint32_t id_bound() const;
  /// In order of id.
  void for_each(const std::function<void(ArticleId)>& visit) const;

  /// The live record with that id or title, which may be a redirect. A redirect that an article lists has none.
  std::optional<ArticleId> find_record(const ArticleName& name) const;
  /// The article that the name leads to through redirects.
  std::optional<ArticleId> find(const ArticleName& name) const;

  /// A title that names a record.
  std::optional<TitleId> find_title(std::string_view written) const;
  /// Those with that name_key().
  std::vector<TitleId> titles_keyed(std::string_view key) const;
  /// Those whose raw ids are in [begin, end), which go up to title_bound().
  void for_each_title(std::size_t begin, std::size_t end, const std::function<void(TitleId)>& visit) const;
  std::uint32_t title_bound() const;
  std::string_view text(TitleId title) const;
  /// The record that bears the title, or lists it as a redirect.
  ArticleId record_named(TitleId title) const;
  std::optional<ArticleId> resolve(TitleId title) const;

  // These take any record. A title or an id is empty if it has none.
  std::string_view title(ArticleId record) const;
  std::string_view given_id(ArticleId record) const;
  /// Its id, or its title where it has none: what stays the same for as long as the record does.
  ArticleName key(ArticleId record) const;
  /// Whether its title leads to it, and not to a namesake.
  bool owns_title(ArticleId record) const;

  /// Fetches their records, titles and links_to(), which is quicker for all at once.
  void prefetch(std::span<const std::uint32_t> articles) const;

  /// Its content words.
  std::uint32_t length(ArticleId article) const;
  StoredArticle stored(ArticleId article) const;
  ScoredArticle describe(Match match) const;
  /// Of its page. Empty unless the store is of a wiki.
  std::string url(ArticleId article) const;
  /// By title and then id, which is the same in every store.
  TieOrder order() const;

  /// Exactly as it is written, if an article has ever had it.
  std::optional<TagId> find_tag(std::string_view text) const;
  /// All of those, in order of id.
  void for_each_tag(const std::function<void(TagId, std::string_view)>& visit) const;
  std::string_view text(TagId tag) const;
  std::span<const TagId> tags(ArticleId article) const;

  /// The articles that it links to, in order of id.
  std::vector<ArticleId> targets(ArticleId article) const;
  /// Those, and the ones that link to it.
  std::vector<ArticleId> linked(ArticleId article) const;
  /// The links to its own title, counted up to `enough`.
  std::size_t links_to(ArticleId article, std::size_t enough) const;

 private:
  const State& state_;
};

}  // namespace freshet
