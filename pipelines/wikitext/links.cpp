#include "pipelines/wikitext/links.hpp"

#include <algorithm>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/templates.hpp"

namespace freshet::input {
namespace {

/// A caption may hold a picture whose caption holds a link. The bound keeps a page of unclosed links linear.
constexpr unsigned kMaxCaptionNesting = 4;

/// In English, and in the languages of the largest wikis.
constexpr std::string_view kPictureOptions[] = {"thumb",     "thumbnail",
                                                "right",     "left",
                                                "center",    "centre",
                                                "none",      "upright",
                                                "frame",     "framed",
                                                "frameless", "border",
                                                "baseline",  "middle",
                                                "sub",       "super",
                                                "top",       "text-top",
                                                "bottom",    "text-bottom",
                                                "mini",      "miniatur",
                                                "links",     "rechts",
                                                "zentriert", "hochkant",
                                                "rahmenlos", "vignette",
                                                "gauche",    "droite",
                                                "centré",    "redresse",
                                                "miniatura", "miniaturadeimagen",
                                                "sinistra",  "destra",
                                                "centro",    "verticale",
                                                "izquierda", "derecha",
                                                "esquerda",  "direita",
                                                "мини",      "слева",
                                                "справа",    "центр"};

/// The "]]" that closes a link whose label starts at `at` and holds links no deeper than `max_nesting`.
std::size_t find_closing(std::string_view text, std::size_t at, unsigned max_nesting) {
  static constexpr ByteSet kBrackets("[]");
  unsigned nesting = 0;
  bool in_web_link = false;
  for (; (at = kBrackets.find(text, at)) + 1 < text.size(); ++at) {
    if (text[at] != text[at + 1] || (in_web_link && text.substr(at).starts_with("]]]"))) {
      in_web_link = text[at] == '[';
      continue;
    }
    if (text[at] == ']' && nesting == 0) return at;
    if (text[at] == '[' && nesting == max_nesting) break;
    nesting = text[at] == '[' ? nesting + 1 : nesting - 1;
    ++at;
  }
  return kNowhere;
}

bool is_picture_option(std::string_view argument) {
  static constexpr ByteSet kSize("0123456789x ");
  static constexpr ByteSet kNameEnd(" =[");
  constexpr std::size_t kMaxKeywordBytes = 20;
  constexpr std::string_view kUnits[] = {"", "px", "пкс"};
  if (is_one_of(argument.substr(kSize.skip(argument)), kUnits) || argument.starts_with("upright ")) return true;
  if (argument.substr(kNameEnd.find(argument)).starts_with('=') || argument.starts_with("alt =")) return true;
  return argument.size() <= kMaxKeywordBytes && is_one_of(to_lower(argument), kPictureOptions);
}

std::string_view caption_among(std::string_view arguments) {
  std::string_view caption;
  for (const std::string_view argument : split_arguments(arguments)) {
    if (!is_picture_option(trim(argument))) caption = argument;
  }
  return caption;
}

Link::Role role_of(const Target& target) {
  if (target.kind == Target::Kind::kLanguage || target.namespace_id == Site::kCategoryNamespace) {
    return Link::Role::kHidden;
  }
  return target.namespace_id == Site::kFileNamespace ? Link::Role::kPicture : Link::Role::kText;
}

}  // namespace

std::optional<Link> read_link(std::string_view text, const Site& site) {
  static constexpr ByteSet kTargetEnd("|[]{}<>\n");
  static constexpr ByteSet kEscapes("%&");
  constexpr std::size_t kBrackets = 2;
  const std::size_t target_end = kTargetEnd.find(text, kBrackets);
  const bool has_label = text.substr(target_end).starts_with('|');
  if (!has_label && !text.substr(target_end).starts_with("]]")) return std::nullopt;

  const std::string_view written = trim(text.substr(kBrackets, target_end - kBrackets));
  if (written.find("://") != kNowhere) return std::nullopt;
  Target target = kEscapes.find(written) == written.size() ? site.resolve(written)
                                                           : site.resolve(decode_entities(decode_percents(written)));
  const bool forced_inline = written.starts_with(':');
  Link link{forced_inline ? Link::Role::kText : role_of(target)};
  const bool is_picture = link.role == Link::Role::kPicture;

  const std::size_t end = find_closing(text, target_end, is_picture ? kMaxCaptionNesting : 0);
  if (end == kNowhere) return std::nullopt;
  link.size = end + kBrackets;
  if (has_label) link.label = text.substr(target_end + 1, end - target_end - 1);
  if (is_picture) link.label = caption_among(link.label);
  if (link.role == Link::Role::kText) {
    if (link.label.empty()) link.label = written.substr(forced_inline ? 1 : 0);
    link.title = std::move(target.title);
  }
  return link;
}

}  // namespace freshet::input
