// Wikitext, Parsoid's HTML and WikiExtractor's anchors. Whatever the markup, UTF-8 must come out.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "operators/text/unicode.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/wikitext/html.hpp"
#include "pipelines/wikitext/page.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace freshet;
  const std::string_view markup(reinterpret_cast<const char*>(data), size);
  if (!is_utf8(markup)) return -1;
  static const input::Site kSite;
  Article article = input::to_article({.wikitext = markup}, kSite);
  input::render_html(markup, article);
  input::render_extracted(markup, article);
  if (!is_utf8(article.text) || !is_utf8(article.redirect_to) || !std::ranges::all_of(article.links_out, is_utf8)) {
    std::abort();
  }
  return 0;
}
