#include "pipelines/wikitext/html.hpp"

#include <string>

#include "engine/io/url.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/tags.hpp"

namespace freshet::input {

void render_extracted(std::string_view text, Article& article) {
  const std::string unescaped = decode_entities(text);
  std::string_view rest = unescaped;
  for (std::size_t at = 0; (at = rest.find('<')) != kNowhere;) {
    const std::optional<Tag> tag = read_tag(rest.substr(at));
    const bool known = tag && tag->role != Tag::Role::kUnknown;
    article.text += rest.substr(0, known ? at : at + 1);
    rest.remove_prefix(at + (known ? tag->size : 1));
    if (known && tag->role == Tag::Role::kBlock) article.text += '\n';
    if (known && tag->name == "a" && !tag->closes) {
      std::string target = decode_entities(http::unescape(attribute_of(tag->attributes, "href")));
      if (target.find("//") == kNowhere) article.links_out.push_back(std::move(target));
    }
  }
  article.text += rest;
}

std::string_view attribute_of(std::string_view attributes, std::string_view name) {
  const std::string opening = ' ' + std::string(name) + "=\"";
  const std::size_t at = attributes.find(opening);
  if (at == kNowhere) return {};
  attributes.remove_prefix(at + opening.size());
  return attributes.substr(0, attributes.find('"'));
}

}  // namespace freshet::input
