#include "pipelines/wikitext/page.hpp"

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/renderer.hpp"

namespace freshet::input {
namespace {

/// For dumps so old that they do not mark redirects.
constexpr std::string_view kRedirectKeywords[] = {
    "#redirect",       "#rinvia", "#rinvio",           "#weiterleitung",   "#redirection", "#redirección",
    "#doorverwijzing", "#patrz",  "#redirecionamento", "#перенаправление", "#転送",        "#重定向"};
constexpr std::size_t kMaxKeywordBytes = 64;

/// Empty if the page is no redirect.
std::string redirect_target(const Page& page, const Site& site) {
  static constexpr ByteSet kTargetEnd("|]\n");
  const std::string_view text = trim(page.wikitext);
  if (!text.starts_with('#') && !text.starts_with("＃")) return {};
  const std::size_t brackets = text.substr(0, kMaxKeywordBytes).find("[[");
  if (brackets == std::string_view::npos) return {};
  const std::string_view keyword = trim(text.substr(0, std::min(brackets, text.find(':'))));
  if (!page.is_redirect && !is_one_of(to_lower(keyword), kRedirectKeywords)) return {};

  const std::string_view link = text.substr(brackets + 2);
  std::string written = decode_entities(decode_percents(link.substr(0, kTargetEnd.find(link))));
  Target target = site.resolve(written);
  return target.kind == Target::Kind::kPage ? std::move(target.title) : std::move(written);
}

}  // namespace

Article to_article(const Page& page, const Site& site) {
  Article article{.id = std::string(page.id),
                  .revision = page.revision,
                  .title = std::string(page.title),
                  .redirect_to = redirect_target(page, site),
                  .case_sensitive_titles = site.case_sensitive()};
  if (article.redirect_to.empty() && !is_blank(page.wikitext)) {
    render_wikitext(page.wikitext, site, article);
    keep_as_article(article);
  }
  return article;
}

void keep_as_article(Article& article) {
  if (is_blank(article.text)) article.text = "\uFFFC";
}

}  // namespace freshet::input
