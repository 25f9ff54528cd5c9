#include "pipelines/wikitext/site.hpp"

#include <unicode/uloc.h>

#include <algorithm>
#include <utility>

#include "operators/language/languages.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/preprocessor.hpp"

namespace freshet::input {
namespace {

constexpr std::pair<int, std::string_view> kEnglishNamespaces[] = {
    {-2, "Media"},    {-1, "Special"},     {1, "Talk"},           {2, "User"},          {3, "User talk"},
    {4, "Project"},   {5, "Project talk"}, {6, "Image"},          {6, "File"},          {7, "Image talk"},
    {7, "File talk"}, {8, "MediaWiki"},    {9, "MediaWiki talk"}, {10, "Template"},     {11, "Template talk"},
    {12, "Help"},     {13, "Help talk"},   {14, "Category"},      {15, "Category talk"}};

constexpr std::string_view kOtherWikis[] = {
    "arxiv",      "b",           "c",           "commons",    "d",         "doi",        "foundation", "hdl",
    "m",          "meta",        "mw",          "n",          "phab",      "q",          "rfc",        "s",
    "species",    "v",           "voy",         "w",          "wikibooks", "wikidata",   "wikinews",   "wikiquote",
    "wikisource", "wikispecies", "wikiversity", "wikivoyage", "wikt",      "wiktionary", "wmf"};

constexpr std::string_view kMediaExtensions[] = {"djvu", "gif", "jpeg", "jpg", "mid",  "mp3", "oga",  "ogg", "ogv",
                                                 "pdf",  "png", "svg",  "tif", "tiff", "wav", "webm", "webp"};

bool is_iso_language(std::string_view code) {
  for (const char* const* known = uloc_getISOLanguages(); *known != nullptr; ++known) {
    if (code == *known) return true;
  }
  return false;
}

/// Longer codes must be in small letters, as editors write them, or "CSI: Miami" would be one.
bool is_language(std::string_view written, std::string_view folded) {
  if (folded.size() == 2) return is_iso_language(folded);
  const std::size_t first_part = written.substr(0, written.find('-')).size();
  const bool small_letters = std::ranges::all_of(written, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; });
  return folded == "simple" || (small_letters && (first_part == 2 || first_part == 3));
}

bool is_media_name(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && is_one_of(to_lower(name.substr(dot + 1)), kMediaExtensions);
}

std::string key_of(std::string_view name) { return fold_case(normalize_title(name)); }

/// A caption may hold a picture whose caption holds a link. The bound keeps a page of unclosed links linear.
constexpr unsigned kMaxCaptionNesting = 4;

/// In English, and in the languages of the largest wikis.
constexpr std::string_view kPictureOptions =
    "thumb thumbnail right left center centre none upright frame framed frameless border baseline middle sub super top "
    "text-top bottom text-bottom mini miniatur links rechts zentriert hochkant rahmenlos vignette gauche droite centré "
    "redresse miniatura miniaturadeimagen sinistra destra centro verticale izquierda derecha esquerda direita мини "
    "слева справа центр";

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
  constexpr std::size_t kMaxOptionBytes = 20;
  constexpr std::string_view kUnits[] = {"", "px", "пкс"};
  if (is_one_of(argument.substr(kSize.skip(argument)), kUnits) || argument.starts_with("upright ")) return true;
  if (argument.substr(kNameEnd.find(argument)).starts_with('=') || argument.starts_with("alt =")) return true;
  return argument.size() <= kMaxOptionBytes && is_listed(to_lower(argument), kPictureOptions);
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

Site::Site(std::string_view case_rule, std::string_view language)
    : case_sensitive_(case_rule == "case-sensitive"), language_(language) {
  for (const auto& [id, name] : kEnglishNamespaces) add_namespace(id, name);
}

void Site::add_namespace(int id, std::string_view name) {
  if (name.empty()) return;
  ids_[key_of(name)] = id;
  names_[id] = name;
}

std::string Site::prefix_of(std::int64_t namespace_id) const {
  const auto name = names_.find(namespace_id);
  return (name == names_.end() ? std::to_string(namespace_id) : name->second) + ':';
}

Target Site::resolve(std::string_view target) const {
  target = trim(target.substr(0, target.find('#')));
  if (target.starts_with(':')) target = trim(target.substr(1));
  if (const std::size_t colon = target.find(':'); colon != std::string_view::npos) {
    const std::string_view written = trim(target.substr(0, colon));
    const std::string_view rest = target.substr(colon + 1);
    const std::string prefix = key_of(written);
    if (const auto known = ids_.find(prefix); known != ids_.end()) {
      const int id = known->second;
      return {Target::Kind::kPage, id, prefix_of(id) + normalize_title(localized(rest), case_sensitive_)};
    }
    if (is_one_of(prefix, kOtherWikis)) return {Target::Kind::kOtherWiki};
    if (is_language(written, prefix)) return {Target::Kind::kLanguage};
    if (is_media_name(rest)) return {Target::Kind::kPage, kFileNamespace, std::string(target)};
  }
  return {Target::Kind::kPage, 0, localized(target)};
}

std::string Site::localized(std::string_view title) const {
  return case_sensitive_ ? std::string(title) : localize_title(std::string(title), language_);
}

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
