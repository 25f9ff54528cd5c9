#include "pipelines/formats/web_page.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

#include "engine/io/url.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/html_parser.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kBlockElements[] = {
    "address", "article", "aside",    "blockquote", "br", "button",   "caption",    "center",  "dd",
    "details", "dialog",  "div",      "dl",         "dt", "fieldset", "figcaption", "figure",  "footer",
    "form",    "h1",      "h2",       "h3",         "h4", "h5",       "h6",         "header",  "hr",
    "legend",  "li",      "main",     "nav",        "ol", "p",        "pre",        "section", "summary",
    "table",   "td",      "textarea", "th",         "tr", "ul"};

/// Whether one of the words of a list, such as a tag's classes, is among `words`.
bool lists_any(std::string_view list, std::span<const std::string_view> words) {
  for (std::size_t at = 0, end = 0; (at = kSpaces.skip(list, end)) < list.size();) {
    end = kSpaces.find(list, at);
    if (is_one_of(list.substr(at, end - at), words)) return true;
  }
  return false;
}

bool is_root(const HtmlTag& tag) { return tag.name() == "body" || tag.name() == "html"; }

bool is_hidden(const HtmlTag& tag) {
  // A script shows a hidden body once the page has loaded.
  if (is_root(tag)) return false;
  if (is_one_of(tag.name(), kUnseenElements) || (tag.name() == "dialog" && !tag.has("open"))) return true;
  if (tag.has("hidden") && tag["hidden"] != "until-found") return true;
  if (!tag.has("style")) return false;
  std::string style = ';' + to_lower(tag["style"]);
  std::erase_if(style, [](char c) { return kSpaces.has(c); });
  return style.find(";display:none") != kNowhere || style.find(";visibility:hidden") != kNowhere;
}

/// Whether it is what a site puts around each page. A header, a footer or an aside of a section is content.
bool is_chrome(const HtmlTag& tag, bool in_section) {
  constexpr std::string_view kAroundSections[] = {"aside", "footer", "header"};
  constexpr std::string_view kRoles[] = {"banner",  "complementary", "contentinfo", "menu",
                                         "menubar", "navigation",    "search"};
  // Of sites that have neither those elements nor roles.
  constexpr std::string_view kNames[] = {"breadcrumb", "breadcrumbs",    "footer",    "nav",
                                         "navbar",     "navfooter",      "navheader", "navigation",
                                         "sidebar",    "sphinxsidebar",  "sr-only",   "table-of-contents",
                                         "toc",        "visually-hidden"};
  if (is_root(tag)) return false;
  if (tag.name() == "search" || tag["aria-hidden"] == "true" || lists_any(tag["role"], kRoles)) return true;
  const std::string classes = tag["class"];
  if (lists_any(classes, kNames)) return true;
  // The id of a heading or a section is its subject.
  const bool has_named_place = tag.name() == "div" && classes != "section" && is_one_of(tag["id"], kNames);
  return !in_section && (has_named_place || is_one_of(tag.name(), kAroundSections));
}

bool is_apparatus(const HtmlTag& tag) {
  constexpr std::string_view kClasses[] = {"mw-ref", "mw-references", "navbox", "references"};
  return lists_any(tag["class"], kClasses);
}

/// Whether it is all that a heading's permalink shows, or a footnote's link back.
bool is_anchor_sign(std::string_view label) {
  constexpr std::string_view kSigns[] = {"¶", "§", "#", "🔗", "⚓", "⚓\uFE0E", "↩", "↩\uFE0E", "\u200B", "\uF0C1"};
  return is_one_of(trim(label), kSigns);
}

/// Sorts a page's text by the zone that it is in, and keeps that of the best zone.
class PageReader final : public HtmlHandler {
 public:
  explicit PageReader(HtmlSource source) : source_(source) {}

  void open(const HtmlTag& tag) override {
    constexpr std::string_view kSections[] = {"article", "section"};
    const Element parent = open_.back();
    Element element{.zone = zone_of(tag, parent)};
    if (element.zone != kHidden) {
      note_attributes(tag, element.zone);
      element.is_block = is_one_of(tag.name(), kBlockElements);
      element.is_heading = tag.name() == "h1";
      element.is_anchor = tag.name() == "a" && tag["href"].find('#') != kNowhere;
      element.in_link = parent.in_link || tag.name() == "a";
      element.in_pre = parent.in_pre || tag.name() == "pre";
      element.in_section = parent.in_section || element.zone == kMain || is_one_of(tag.name(), kSections);
    }
    if (element.is_block) {
      break_line(parent.zone);
      break_line(element.zone);
    }
    element.start = static_cast<std::uint32_t>(texts_[element.zone].size());
    open_.push_back(element);
  }

  void close() override {
    const Element element = open_.back();
    open_.pop_back();
    std::string& text = texts_[element.zone];
    const std::string_view content = std::string_view(text).substr(std::min<std::size_t>(element.start, text.size()));
    if (element.is_heading && headings_[element.zone].empty()) headings_[element.zone] = trim(content);
    if (element.zone == kTitle && open_.back().zone != kTitle && page_.title.empty()) page_.title = trim(content);
    if (element.is_anchor && is_anchor_sign(content)) text.resize(text.size() - content.size());
    if (element.is_block) break_line(element.zone);
  }

  void text(std::string_view words) override {
    const Element& element = open_.back();
    if (element.zone == kHidden) return;
    if (element.zone == kChrome && !element.in_link) chrome_prose_bytes_ += trim(words).size();
    std::string& text = texts_[element.zone];
    for (const char c : words) {
      if (!kSpaces.has(c)) {
        text += c;
      } else if (c != ' ' && c != '\t' && element.in_pre) {
        break_line(element.zone);
      } else if (!text.empty() && !kSpaces.has(text.back())) {
        text += ' ';
      }
    }
  }

  WebPage finish() && {
    Zone content = texts_[kMain].empty() ? kBody : kMain;
    if (content == kBody && is_chrome_the_page()) {
      texts_[kChrome] += texts_[kBody];
      std::ranges::move(addresses_[kBody], std::back_inserter(addresses_[kChrome]));
      content = kChrome;
    }
    page_.text = trim(texts_[content]);
    for (const Zone zone : {kMain, kBody, kChrome}) {
      if (page_.heading.empty()) page_.heading = headings_[zone];
      if (zone == content || source_ != HtmlSource::kSite) {
        std::ranges::move(addresses_[zone], std::back_inserter(page_.addresses));
      }
    }
    std::ranges::replace(page_.heading, '\n', ' ');
    return std::move(page_);
  }

 private:
  enum Zone : std::uint8_t { kMain, kBody, kChrome, kTitle, kHidden, kZones };

  /// Small, since a page may leave millions open.
  struct Element {
    std::uint32_t start = 0;  ///< In the text of its zone.
    Zone zone = kBody;
    bool is_block : 1 = false;
    bool is_heading : 1 = false;
    bool is_anchor : 1 = false;
    bool in_link : 1 = false;
    bool in_pre : 1 = false;
    bool in_section : 1 = false;
  };

  /// A wrapper around all of a page may have the class of its sidebar, or be hidden from screen readers by a dialog.
  bool is_chrome_the_page() const {
    constexpr std::size_t kLeastRatio = 10;
    const bool has_only_heading = headings_[kBody].empty() && !headings_[kChrome].empty();
    return texts_[kBody].empty() || (has_only_heading && chrome_prose_bytes_ > kLeastRatio * texts_[kBody].size());
  }

  Zone zone_of(const HtmlTag& tag, const Element& parent) const {
    if (parent.zone == kHidden || parent.zone == kTitle) return parent.zone;
    if (is_hidden(tag) || (source_ == HtmlSource::kParsoid && is_apparatus(tag))) return kHidden;
    if (tag.name() == "title") return kTitle;
    if (tag.name() == "nav") return kChrome;
    if (source_ != HtmlSource::kSite) return parent.zone;
    if (tag.name() == "main" || tag["role"] == "main") return kMain;
    return is_chrome(tag, parent.in_section) ? kChrome : parent.zone;
  }

  void note_attributes(const HtmlTag& tag, Zone zone) {
    if (tag.name() == "a" || tag.name() == "area") {
      const bool counts = source_ != HtmlSource::kParsoid || tag["rel"] == "mw:WikiLink";
      if (std::string address = tag["href"]; counts && !address.empty()) addresses_[zone].push_back(std::move(address));
    } else if (tag.name() == "base" && page_.base.empty()) {
      page_.base = tag["href"];
    } else if (tag.name() == "meta") {
      const std::string name = to_lower(tag["name"]);
      if (name == "description") page_.description = tag["content"];
      if (name == "keywords") page_.keywords = tag["content"];
    }
  }

  void break_line(Zone zone) {
    std::string& text = texts_[zone];
    if (text.ends_with(' ')) text.pop_back();
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
  }

  HtmlSource source_;
  WebPage page_;
  std::vector<Element> open_{Element()};
  std::array<std::string, kZones> texts_;
  std::array<std::string, kZones> headings_;
  std::array<std::vector<std::string>, kZones> addresses_;
  std::size_t chrome_prose_bytes_ = 0;  ///< Outside links.
};

}  // namespace

WebPage read_web_page(std::string_view html, HtmlSource source) {
  PageReader reader(source);
  parse_html(html, reader);
  return std::move(reader).finish();
}

void render_html(std::string_view html, Article& article) {
  WebPage page = read_web_page(html, HtmlSource::kParsoid);
  article.text = std::move(page.text);
  for (const std::string_view address : page.addresses) {
    if (address.starts_with("./"))
      article.links_out.push_back(http::unescape(address.substr(2, address.find('?') - 2)));
  }
}

bool starts_as_html(std::string_view text) {
  if (text.starts_with("<?xml") || text.starts_with("<!--")) text = trim(text.substr(text.find('>') + 1));
  return starts_with_any_case(text, "<!doctype html") || starts_with_any_case(text, "<html");
}

}  // namespace freshet::input
