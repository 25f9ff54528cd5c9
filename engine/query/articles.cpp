#include "engine/query/articles.hpp"

#include <fmt/core.h>

#include "engine/search/names.hpp"
#include "engine/search/search.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/titles.hpp"

namespace freshet {
namespace {

bool is_id(const ArticleName& name) { return name.kind == ArticleName::Kind::kId; }

std::optional<ArticleId> find_by_id(const Catalogue& catalogue, std::string_view id) {
  const auto key = catalogue.keys().find(key_of_id(id));
  const auto record = key ? catalogue.record(*key) : std::nullopt;
  return record && record->is_live() ? key : std::nullopt;
}

std::optional<TitleId> find_title(const State& state, std::string_view written) {
  const std::string localized = localize_title(std::string(written), state.settings.language);
  for (const std::string& text : {normalize_title(written, true), normalize_title(localized)}) {
    const auto title = state.catalogue.titles().find(text);
    if (title && state.catalogue.naming(*title)) return title;
  }
  return std::nullopt;
}

TitleId require_title(const State& state, std::string_view written, bool in_any_case) {
  if (const auto title = find_title(state, written)) return *title;
  if (written.size() > kMaxTitleBytes) throw NotFound(fmt::format("no title has more than {} bytes", kMaxTitleBytes));
  std::vector<TitleMatch> named = titles_named(state, written);
  std::erase_if(named, [](TitleMatch match) { return match.likeness < Likeness::kAnyCase; });
  if (in_any_case && named.size() == 1) return named.front().title;
  throw NotFound(fmt::format("unknown title \"{}\"", written), suggest_titles(state, written));
}

std::optional<ArticleId> bearer_of(const Catalogue& catalogue, TitleId title) {
  const ArticleId record = catalogue.naming(title).value().record;
  return catalogue.record(record).value().title == title ? std::optional(record) : std::nullopt;
}

std::optional<ArticleId> followed(const State& state, ArticleId id) {
  const Record record = state.catalogue.record(id).value();
  return record.is_article() ? id : state.links().resolve(record.redirect);
}

}  // namespace

std::optional<ArticleId> find_record(const State& state, const ArticleName& name) {
  if (is_id(name)) return find_by_id(state.catalogue, name.text);
  const auto title = find_title(state, name.text);
  return title ? bearer_of(state.catalogue, *title) : std::nullopt;
}

std::optional<ArticleId> find_article(const State& state, const ArticleName& name) {
  if (is_id(name)) {
    const auto record = find_by_id(state.catalogue, name.text);
    return record ? followed(state, *record) : std::nullopt;
  }
  const auto title = find_title(state, name.text);
  return title ? state.links().resolve(*title) : std::nullopt;
}

ArticleId require_record(const State& state, const ArticleName& name) {
  if (const auto record = find_record(state, name)) return *record;
  if (is_id(name)) throw NotFound(fmt::format("no article has the id \"{}\"", name.text.substr(0, kMaxTitleBytes)));
  const ArticleId listing = state.catalogue.naming(require_title(state, name.text, false)).value().record;
  throw NotFound(fmt::format("\"{}\" is only a redirect that \"{}\" lists, and goes with that article", name.text,
                             describe_article(state, {raw(listing), 0}).title));
}

ArticleId require_article(const State& state, const ArticleName& name) {
  const auto article = is_id(name) ? followed(state, require_record(state, name))
                                   : state.links().resolve(require_title(state, name.text, true));
  if (!article) throw NotFound(fmt::format("\"{}\" is a redirect that leads to no stored article", name.text));
  return *article;
}

std::optional<std::vector<std::uint32_t>> articles_tagged(const State& state, std::span<const std::string> tags) {
  std::optional<std::vector<std::uint32_t>> found;
  for (const std::string& name : tags) {
    std::vector<std::uint32_t> both;
    if (const auto tag = state.catalogue.tags().find(name)) {
      for (const ArticleId article : state.texts.tagged(*tag)) {
        if (!found || std::ranges::binary_search(*found, raw(article))) both.push_back(raw(article));
      }
    }
    std::ranges::sort(both);
    found = std::move(both);
  }
  return found;
}

ScoredArticle describe_article(const State& state, Match match) {
  const Catalogue& catalogue = state.catalogue;
  const ArticleId id{match.id};
  return {std::string(catalogue.given_id(id)), std::string(catalogue.title_of(catalogue.record(id).value())),
          match.score};
}

}  // namespace freshet
