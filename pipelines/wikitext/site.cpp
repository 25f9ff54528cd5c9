#include "pipelines/wikitext/site.hpp"

#include <unicode/uloc.h>

#include <algorithm>
#include <utility>

#include "operators/text/scanning.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"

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

}  // namespace freshet::input
