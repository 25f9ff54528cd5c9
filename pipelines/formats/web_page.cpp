#include "pipelines/formats/web_page.hpp"

#include <fmt/core.h>
#include <gumbo.h>

#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input {
namespace {

/// Chromium's parser stops nesting at 512.
constexpr std::size_t kMaxNesting = 2000;

bool is_among(GumboTag tag, std::span<const GumboTag> tags) { return std::ranges::find(tags, tag) != tags.end(); }

/// Elements that have no content, or that the next of their kind ends.
constexpr GumboTag kNeverNested[] = {
    GUMBO_TAG_A,      GUMBO_TAG_AREA,  GUMBO_TAG_BR, GUMBO_TAG_COL,  GUMBO_TAG_DD,   GUMBO_TAG_DT,     GUMBO_TAG_EMBED,
    GUMBO_TAG_HR,     GUMBO_TAG_IMG,   GUMBO_TAG_LI, GUMBO_TAG_LINK, GUMBO_TAG_META, GUMBO_TAG_OPTION, GUMBO_TAG_P,
    GUMBO_TAG_SOURCE, GUMBO_TAG_INPUT, GUMBO_TAG_TD, GUMBO_TAG_TH,   GUMBO_TAG_TR,   GUMBO_TAG_WBR};

constexpr GumboTag kUnseen[] = {GUMBO_TAG_SCRIPT, GUMBO_TAG_STYLE,  GUMBO_TAG_TEMPLATE, GUMBO_TAG_NOSCRIPT,
                                GUMBO_TAG_IFRAME, GUMBO_TAG_SELECT, GUMBO_TAG_NOFRAMES};

/// Elements whose content is no markup.
constexpr GumboTag kRawText[] = {GUMBO_TAG_SCRIPT, GUMBO_TAG_STYLE, GUMBO_TAG_TITLE, GUMBO_TAG_TEXTAREA,
                                 GUMBO_TAG_IFRAME};

constexpr GumboTag kBlocks[] = {
    GUMBO_TAG_ADDRESS, GUMBO_TAG_ARTICLE, GUMBO_TAG_ASIDE,   GUMBO_TAG_BLOCKQUOTE, GUMBO_TAG_BR,    GUMBO_TAG_BUTTON,
    GUMBO_TAG_CAPTION, GUMBO_TAG_CENTER,  GUMBO_TAG_DD,      GUMBO_TAG_DETAILS,    GUMBO_TAG_DIV,   GUMBO_TAG_DL,
    GUMBO_TAG_DT,      GUMBO_TAG_FIGURE,  GUMBO_TAG_FOOTER,  GUMBO_TAG_FIGCAPTION, GUMBO_TAG_FORM,  GUMBO_TAG_H1,
    GUMBO_TAG_H2,      GUMBO_TAG_H3,      GUMBO_TAG_H4,      GUMBO_TAG_H5,         GUMBO_TAG_H6,    GUMBO_TAG_HEADER,
    GUMBO_TAG_HR,      GUMBO_TAG_LEGEND,  GUMBO_TAG_LI,      GUMBO_TAG_MAIN,       GUMBO_TAG_NAV,   GUMBO_TAG_OL,
    GUMBO_TAG_P,       GUMBO_TAG_PRE,     GUMBO_TAG_SECTION, GUMBO_TAG_SUMMARY,    GUMBO_TAG_TABLE, GUMBO_TAG_TD,
    GUMBO_TAG_TH,      GUMBO_TAG_TITLE,   GUMBO_TAG_UL};

/// A tag as a glance at the source finds it.
struct SourceTag {
  GumboTag tag = GUMBO_TAG_UNKNOWN;
  std::size_t start = 0;
  std::size_t end = 0;  ///< Past its ">".
  bool closes = false;
  bool closes_itself = false;
};

/// The first tag at or after `from`, outside comments if `in_markup`.
std::optional<SourceTag> find_tag(std::string_view html, std::size_t from, bool in_markup) {
  static constexpr ByteSet kNameEnd(" \t\r\n\f/<>");
  for (std::size_t at = from; (at = html.find('<', at)) != kNowhere; ++at) {
    if (in_markup && html.substr(at).starts_with("<!--") && (at = html.find("-->", at + 2)) == kNowhere) break;
    const bool closes = html.substr(at).starts_with("</");
    const std::size_t name = at + (closes ? 2 : 1);
    if (name == html.size() || !kLetters.has(html[name]) || (!in_markup && !closes)) continue;
    const std::size_t end = html.find('>', name);
    if (end == kNowhere) break;
    const auto size = static_cast<unsigned>(kNameEnd.find(html, name) - name);
    return SourceTag{gumbo_tagn_enum(&html[name], size), at, end + 1, closes, html[end - 1] == '/'};
  }
  return std::nullopt;
}

/// Past the tag that closes a script, an SVG picture or the like.
std::optional<std::size_t> end_of_element(std::string_view html, const SourceTag& opening) {
  std::size_t depth = opening.closes_itself ? 0 : 1;
  std::size_t at = opening.end;
  while (depth > 0) {
    const std::optional<SourceTag> next = find_tag(html, at, !is_among(opening.tag, kRawText));
    if (!next) return std::nullopt;
    if (next->tag == opening.tag && !next->closes_itself) depth = next->closes ? depth - 1 : depth + 1;
    at = next->end;
  }
  return at;
}

/// The page less what Gumbo cannot be given. It aborts on some SVG and MathML in tables, which hold no prose. It takes
/// XHTML's <script/> for the start of a script. And its time grows with the square of the depth, so that is limited.
std::string fit_for_gumbo(std::string_view html) {
  std::string fit(html);
  std::array<std::size_t, GUMBO_TAG_LAST> open{};
  std::size_t depth = 0;
  for (std::size_t at = 0; const std::optional<SourceTag> found = find_tag(html, at, true);) {
    const GumboTag tag = found->tag;
    const bool is_foreign = tag == GUMBO_TAG_SVG || tag == GUMBO_TAG_MATH;
    at = found->end;
    if (found->closes) {
      if (open[tag] == 0) continue;
      --open[tag];
      --depth;
    } else if (is_foreign || is_among(tag, kRawText)) {
      const std::optional<std::size_t> end = end_of_element(html, *found);
      if (!end) throw InputError(fmt::format("<{}> is never closed", gumbo_normalized_tagname(tag)));
      at = *end;
      if (is_foreign || found->closes_itself) std::fill_n(&fit[found->start], at - found->start, ' ');
    } else if (!is_among(tag, kNeverNested)) {
      ++open[tag];
      if (++depth > kMaxNesting) {
        throw InputError(fmt::format("more elements are open at once than the limit of {}", kMaxNesting));
      }
    }
  }
  return fit;
}

/// The tree lives as long as the arena, so nothing has to walk it to free it.
const GumboNode& parse_html(std::string_view html, std::pmr::monotonic_buffer_resource& arena) {
  GumboOptions options = kGumboDefaultOptions;
  options.userdata = &arena;
  options.allocator = [](void* from, std::size_t size) {
    return static_cast<std::pmr::monotonic_buffer_resource*>(from)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};
  options.max_errors = 0;
  return *gumbo_parse_with_options(&options, html.data(), html.size())->root;
}

std::string_view attribute(const GumboElement& element, const char* name) {
  const GumboAttribute* const found = gumbo_get_attribute(&element.attributes, name);
  return found == nullptr ? "" : found->value;
}

/// Walks a tree in the order of its text.
class PageReader {
 public:
  WebPage read(const GumboNode& root) {
    for (steps_.push_back({&root}); !steps_.empty();) {
      const Step step = steps_.back();
      steps_.pop_back();
      const GumboNodeType type = step.node->type;
      if (type == GUMBO_NODE_ELEMENT && step.text_start == kNowhere) {
        enter(*step.node);
      } else if (type == GUMBO_NODE_ELEMENT) {
        leave(step.node->v.element, step.text_start);
      } else if (type == GUMBO_NODE_TEXT || type == GUMBO_NODE_WHITESPACE) {
        append(step.node->v.text.text);
      }
    }
    text_.resize(trim(text_).size());
    return std::move(page_);
  }

 private:
  struct Step {
    const GumboNode* node;
    std::size_t text_start = kNowhere;  ///< Of an element that has been entered.
  };

  void enter(const GumboNode& node) {
    const GumboElement& element = node.v.element;
    if (is_among(element.tag, kUnseen)) return;
    note_attributes(element);
    if (is_among(element.tag, kBlocks)) break_line();
    if (element.tag == GUMBO_TAG_PRE) ++open_pres_;
    steps_.push_back({&node, text_.size()});
    for (unsigned child = element.children.length; child-- > 0;) {
      steps_.push_back({static_cast<const GumboNode*>(element.children.data[child])});
    }
  }

  void note_attributes(const GumboElement& element) {
    if (const std::string_view address = trim(attribute(element, "href")); element.tag == GUMBO_TAG_A) {
      if (!address.empty()) page_.addresses.emplace_back(address);
    } else if (element.tag == GUMBO_TAG_META && starts_with_any_case(attribute(element, "name"), "keywords")) {
      page_.keywords = attribute(element, "content");
    } else if (std::string_view(element.original_tag.data, element.original_tag.length).starts_with("<x-wikilink")) {
      page_.wiki_links.emplace_back(attribute(element, "data-target"));
    }
  }

  void leave(const GumboElement& element, std::size_t text_start) {
    const std::string_view content = std::string_view(text_).substr(std::min(text_start, text_.size()));
    if (element.tag == GUMBO_TAG_TITLE && page_.title.empty()) page_.title = trim(content);
    if (element.tag == GUMBO_TAG_H1 && page_.heading.empty()) page_.heading = trim(content);
    if (element.tag == GUMBO_TAG_PRE) --open_pres_;
    // A menu's links count, but its words are the same on every page.
    if (element.tag == GUMBO_TAG_TITLE || element.tag == GUMBO_TAG_NAV) text_.resize(text_.size() - content.size());
    if (is_among(element.tag, kBlocks)) break_line();
  }

  void append(std::string_view words) {
    for (const char c : words) {
      if (!kSpaces.has(c)) {
        text_ += c;
      } else if (c == '\n' && open_pres_ > 0) {
        break_line();
      } else if (!text_.empty() && !kSpaces.has(text_.back())) {
        text_ += ' ';
      }
    }
  }

  void break_line() {
    if (text_.ends_with(' ')) text_.pop_back();
    if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
  }

  WebPage page_;
  std::string& text_ = page_.text;
  std::vector<Step> steps_;
  std::size_t open_pres_ = 0;
};

}  // namespace

WebPage read_web_page(std::string_view html) {
  const std::string fit = fit_for_gumbo(html);
  std::pmr::monotonic_buffer_resource arena;
  return PageReader().read(parse_html(fit, arena));
}

bool starts_as_html(std::string_view text) {
  if (text.starts_with("<?xml") || text.starts_with("<!--")) text = trim(text.substr(text.find('>') + 1));
  return starts_with_any_case(text, "<!doctype html") || starts_with_any_case(text, "<html");
}

}  // namespace freshet::input
