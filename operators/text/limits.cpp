#include "operators/text/limits.hpp"

#include <fmt/core.h>

#include "freshet/errors.hpp"
#include "operators/text/titles.hpp"

namespace freshet {
namespace {

void require_at_most(std::size_t size, std::size_t limit, std::string_view what, std::string_view unit) {
  if (size > limit) throw InputError(fmt::format("{} has {} {}, and the limit is {}", what, size, unit, limit));
}

}  // namespace

void validate(const Article& article) {
  require_at_most(article.id.size(), kMaxTitleBytes, "the id", "bytes");
  require_at_most(article.title.size(), kMaxTitleBytes, "the title", "bytes");
  require_at_most(article.redirect_to.size(), kMaxTitleBytes, "the redirect's target", "bytes");
  require_at_most(article.text.size(), kMaxTextBytes, "the text", "bytes");
  require_at_most(article.links_out.size(), kMaxLinks, "the article", "links");
  require_at_most(article.redirects.size(), kMaxLinks, "the article", "redirects");
  require_at_most(article.tags.size(), kMaxLinks, "the article", "tags");
  for (const std::string& tag : article.tags) require_at_most(tag.size(), kMaxTitleBytes, "a tag", "bytes");
  if (article.id.empty() && normalize_title(article.title).empty()) {
    throw InputError("the record has neither an id nor a title");
  }
}

}  // namespace freshet
