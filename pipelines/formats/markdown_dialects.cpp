#include "pipelines/formats/markdown_dialects.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/file_names.hpp"

namespace freshet::input {
namespace dialects {
namespace {

/// What may come before the start of a block in its line.
constexpr ByteSet kIndentation(" \t>");

/// Of what a rule encloses within a line, so that no action is slow on a long line of openings.
constexpr std::size_t kMaxInlineBytes = 1024;

/// A page that is being rewritten.
struct Note {
  std::string_view source;
  MarkdownSyntax syntax;
  std::vector<MarkdownPart> parts;
  std::set<std::string_view> footnotes;  ///< The labels that are defined.
  bool is_unbalanced = false;            ///< Its JavaScript, so that none is searched to the end twice.
  std::size_t row_start = kNowhere;      ///< Of the line that would go on with the last table.
  PlainMarkdown result;
};

/// A rule's opening and closing, and what is between them.
struct Match {
  char before() const { return start == 0 ? '\n' : note.source[start - 1]; }
  std::string_view whole() const { return note.source.substr(start, end - start); }
  std::string_view after() const { return note.source.substr(end); }
  bool is_amid_word() const { return kLettersAndDigits.skip(after().substr(0, 1)) > 0; }
  bool ends_line() const { return after().substr(ByteSet(" \t").skip(after())).starts_with('\n'); }

  /// What is before it in its line, if that is only indentation.
  std::optional<std::string_view> indentation() const {
    std::size_t line = start;
    while (line > 0 && kIndentation.has(note.source[line - 1])) --line;
    if (line > 0 && note.source[line - 1] != '\n') return std::nullopt;
    return note.source.substr(line, start - line);
  }

  Note& note;
  std::size_t start = 0;
  std::size_t end = 0;  ///< Past the closing, unless that is a line's end. An action may move it.
  std::string_view inside;
  std::string_view kept;    ///< Set by an action: a part that follows the replacement, and is rewritten in its turn.
  std::string_view suffix;  ///< Set by an action: what follows that part.
};

/// What an action puts in the place of a match. Nothing if that is no markup after all.
using Replacement = std::optional<std::string>;

/// Starts a line that stands alone, and shows nothing if it is empty.
constexpr std::string_view kCaption = "###### ";
/// Starts a block that goes on in the lines which are indented by four spaces.
constexpr std::string_view kListItem = "-   ";
/// Shows nothing, but fixes where the content of a list item starts.
constexpr std::string_view kPlaceholder = "<i></i>";

bool is_one_word(std::string_view text) { return !text.empty() && kSpaces.find(text) == text.size(); }

Replacement dropped_if(bool is_markup) { return is_markup ? Replacement("") : std::nullopt; }

Replacement drop(Match&) { return ""; }
Replacement keep(Match& match) { return std::string(match.whole()); }
Replacement icon(Match& match) { return is_one_word(match.inside) ? Replacement(kPlaceholder) : std::nullopt; }

/// Only one that starts a line may span paragraphs.
Replacement html_comment(Match& match) {
  const bool is_inline = match.inside.size() <= kMaxInlineBytes && match.inside.find("\n\n") == kNowhere;
  return is_inline || match.indentation() ? Replacement("<!-- -->") : std::nullopt;
}

/// One that spans paragraphs starts or ends a line, which two stray marks seldom do.
Replacement comment(Match& match) {
  const bool is_set_apart = match.indentation() || match.inside.starts_with('\n') || match.ends_line();
  if (!is_set_apart && match.inside.find("\n\n") != kNowhere) return std::nullopt;
  // As in "50%%", "LIKE '%%a%%'", "%d%%" and a batch file's "%%i".
  const bool is_format = match.start > 1 && match.note.source[match.start - 2] == '%' && kLetters.has(match.before());
  const bool is_quoted = ByteSet("'\"").has(match.before()) && match.after().starts_with(match.before());
  if (kDigits.has(match.before()) || is_quoted || is_format || match.is_amid_word()) return std::nullopt;
  return dropped_if(match.note.parts[match.end - 1] != MarkdownPart::kCode);
}

/// TeX has braces and marks of its own. Unlike a price, a formula has no space inside its dollars and no word after.
Replacement formula(Match& match) {
  if (match.inside.empty() || match.inside.find("\n\n") != kNowhere) return std::nullopt;
  const bool is_tight = trim(match.inside) == match.inside && !match.is_amid_word();
  return is_tight || match.whole().starts_with("$$") ? keep(match) : std::nullopt;
}

Replacement footnote(Match& match) {
  if (!match.note.footnotes.contains(match.inside)) return std::nullopt;
  if (!match.indentation() || !match.after().starts_with(':')) return "";
  ++match.end;
  return fmt::format("{}{}", kListItem, kPlaceholder);
}

bool is_delimiter_row(std::string_view line) {
  return line.find('|') != kNowhere && line.find('-') != kNowhere && line.find_first_not_of("|:- \t>") == kNowhere;
}

/// Unlike GitHub, md4c needs a blank line above a table, and before 0.5 three dashes for each column.
Replacement table_row(Match& match) {
  const std::string row(match.whole());
  const bool is_in_body = match.start - match.indentation()->size() == match.note.row_start;
  if (is_in_body || is_delimiter_row(row)) match.note.row_start = match.end + 1;
  if (is_in_body) return std::nullopt;
  if (is_delimiter_row(row)) return boost::algorithm::replace_all_copy(row, "-", "---");
  std::string_view below = match.after().substr(1);
  if (!is_delimiter_row(take_until(below, "\n"))) return std::nullopt;
  match.kept = match.inside;
  return fmt::format("\n{}|", *match.indentation());
}

Replacement callout(Match& match) {
  static constexpr ByteSet kNotInType(" [");
  const bool is_quoted = trim(*match.indentation()).ends_with('>');
  if (!is_quoted || kNotInType.find(match.inside) < match.inside.size() || match.after().starts_with('(')) return {};
  match.end += ByteSet("+-").skip(match.after());
  return std::string(kCaption);
}

Replacement wiki_link(Match& match) {
  // As in "[[1]](notes.md)", the inner brackets may be in the label of an ordinary link.
  const std::string_view after = match.after();
  const bool is_label = after.starts_with('(') || (after.starts_with('[') && run_length(after.substr(0, 2)) == 1);
  if (is_label || match.inside.find_first_of("[]") != kNowhere) return std::nullopt;
  std::string_view label = match.inside;
  std::string_view target = trim(take_until(label, "|"));
  // In a table the bar is escaped.
  if (target.ends_with('\\')) target.remove_suffix(1);
  std::string_view section = target.substr(0, target.find("#^"));
  const std::string_view name = trim(take_until(section, "#"));
  if (is_attachment(name) && match.whole().starts_with('!')) return "";
  if (!name.empty()) match.note.result.wiki_links.emplace_back(name);
  // The element keeps a label such as "1. Aims" from starting a list.
  if (!label.empty()) return fmt::format("<a>{}</a>", label);
  return fmt::format("<a>{}{}{}</a>", name, name.empty() || section.empty() ? "" : ": ", section);
}

/// It stays in the text, where it may be a word of a sentence.
Replacement tag(Match& match) {
  const auto is_in_tag = [](char32_t c) {
    constexpr auto kCategories = U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK | U_GC_SO_MASK;
    return (U_GET_GC_MASK(static_cast<UChar32>(c)) & kCategories) != 0 || c == '_' || c == '-' || c == '/';
  };
  std::size_t size = 0;
  for (std::size_t next = 0; is_in_tag(next_code_point(match.after(), next));) size = next;
  const std::string_view name = match.after().substr(0, size);
  const bool is_number = name.find_first_not_of("0123456789-/") == kNowhere;
  // Hexadecimal digits may also spell a word, such as "cafe".
  const bool is_colour = (size == 3 || size >= 6) && name.find_first_not_of("0123456789abcdefABCDEF") == kNowhere &&
                         (kLetters.skip(name) < size || run_length(name) == size);
  if (match.note.parts[match.start] == MarkdownPart::kProse && size <= kMaxTitleBytes && !is_number && !is_colour) {
    match.note.result.tags.emplace_back(name);
  }
  return std::nullopt;
}

Replacement highlight(Match& match) {
  match.kept = match.inside;
  const bool is_tight = !match.kept.empty() && trim(match.kept) == match.kept && !match.is_amid_word();
  return dropped_if(is_tight && !match.kept.starts_with('='));
}

/// A shorter one is more likely a power.
Replacement block_id(Match& match) {
  constexpr std::size_t kLeastSize = 5;
  const auto is_in_id = [](char c) { return kLettersAndDigits.has(c) || c == '-'; };
  return dropped_if(match.inside.size() >= kLeastSize && std::ranges::all_of(match.inside, is_in_id));
}

/// Also a tab. Its mark is followed by a type or a quoted title, and then by an indented body.
Replacement admonition(Match& match) {
  const std::size_t space = kSpaces.find(match.inside);
  std::string_view title = trim(match.inside.substr(space));
  const std::string_view gap = match.after().substr(0, kSpaces.skip(match.after()));
  const std::string_view indentation = gap.substr(gap.rfind('\n') + 1);
  const bool has_body = indentation.ends_with('\t') || indentation.size() >= match.indentation()->size() + 4;
  const bool is_quoted = title.ends_with('"') && title.find('"') + 1 < title.size();
  const bool has_one_type = kSpaces.find(title) + 1 >= title.find('"');
  const bool is_sure = is_quoted ? has_body || has_one_type : has_body && !match.whole().starts_with('=');
  if (space > 1 || title.empty() || !is_sure) return std::nullopt;
  take_until(title, is_quoted ? "\"" : " ");
  match.kept = title.substr(0, title.size() - (is_quoted ? 1 : 0));
  // No caption, since after a heading md4c 0.4 may end the list, by the chance of its offset.
  match.suffix = "<br>";
  return fmt::format("{}{}", kListItem, kPlaceholder);
}

Replacement definition(Match&) { return std::string(kListItem); }

Replacement keys(Match& match) {
  match.kept = match.inside;
  return dropped_if(is_one_word(match.inside));
}

/// ":::tip Title", ":::tip[Title]", or the ":::" that ends either.
Replacement directive(Match& match) {
  const std::string_view line = match.inside.substr(0, match.inside.find('{'));
  const std::size_t start = ByteSet(": ").skip(line);
  const std::string_view type = line.substr(start, ByteSet(" [").find(line, start) - start);
  // After a space it may be prose, or the name of a module that a plugin is to document.
  const bool is_doubtful = !type.empty() && line.substr(0, start).ends_with(' ');
  if (is_doubtful && (type.find('.') != kNowhere || match.after().find(":::") == kNowhere)) return std::nullopt;
  match.kept = trim(line.substr(start + type.size()));
  if (match.kept.starts_with('[') && match.kept.ends_with(']'))
    match.kept = match.kept.substr(1, match.kept.size() - 2);
  return std::string(kCaption);
}

/// "{#id}" at the end of a line, or "{ .class }" and "{ width=300 }" after a link or a picture.
Replacement attribute_list(Match& match) {
  static constexpr ByteSet kInlineEnds(")]:*`");
  const std::string_view list = trim(match.inside.substr(match.inside.starts_with(':') ? 1 : 0));
  const bool has_selector = list.size() > 1 && (list[0] == '#' || list[0] == '.') && kLetters.has(list[1]);
  const bool is_sure = has_selector || list.starts_with("data-");
  if (kInlineEnds.has(match.before())) return dropped_if(is_sure || list.substr(kLetters.skip(list)).starts_with('='));
  return dropped_if(is_sure && kSpaces.has(match.before()) && match.ends_line());
}

/// A blank line ends the block of HTML, so that what follows is Markdown.
Replacement markdown_in_html(Match& match) { return fmt::format("{}\n", match.whole()); }

/// What a shortcode or a component shows of its parameters.
std::string shown_words(std::string_view parameters) {
  std::string words;
  for (const std::string_view key :
       {" title=\"", " label=\"", " summary=\"", " caption=\"", " text=\"", " content=\""}) {
    std::string_view rest = parameters;
    take_until(rest, key);
    if (!rest.empty()) words += fmt::format("<br>{}<br>", take_until(rest, "\""));
  }
  return words;
}

Replacement code_block(Match& match) {
  const std::size_t first_line = match.inside.substr(0, kMaxInlineBytes).find('\n');
  if (first_line == kNowhere) return std::nullopt;
  return fmt::format("~~~~{}\n{}~~~~", match.inside.substr(first_line), *match.indentation());
}

Replacement shortcode(Match& match) {
  static constexpr ByteSet kAroundPath(" \"`");
  std::string_view path = trim(match.inside);
  if (const std::string_view name = take_until(path, " "); name != "ref" && name != "relref") {
    return shown_words(match.inside);
  }
  if (path.starts_with("path=")) take_until(path, "=");
  path.remove_prefix(kAroundPath.skip(path));
  path = path.substr(0, path.find_first_of("\"`#"));
  // Hugo looks beside the page, and then throughout the site.
  if (!path.empty() && !path.starts_with('/')) match.note.result.wiki_links.push_back(fmt::format("./{}", path));
  if (!path.empty()) match.note.result.wiki_links.emplace_back(path);
  return "#";
}

/// The size of the braces or the tag at `start`, which ends in `last`. Nothing if it is malformed, or not in MDX.
std::optional<std::size_t> jsx_size(Note& note, std::size_t start, char last) {
  if (note.syntax != MarkdownSyntax::kMdx || note.is_unbalanced) return std::nullopt;
  const std::string_view text = note.source.substr(start);
  for (std::size_t at = 1, depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && c == last) return at + 1;
    if (depth == 0 && last == '>' && (c == '<' || text.substr(at).starts_with("\n\n"))) return std::nullopt;
    if (c == '{') ++depth;
    if (c == '}' && depth > 0) --depth;
    // An apostrophe after a letter is in the prose of an element.
    if (c == '"' || c == '`' || (c == '\'' && !kLetters.has(text[at - 1]))) {
      at = std::min(text.find(c, at + 1), text.size());
    }
  }
  note.is_unbalanced = true;
  return std::nullopt;
}

/// Whether a line that starts with "import" or "export" goes on as JavaScript does.
bool is_statement(const Match& match) {
  constexpr std::string_view kExported[] = {"async", "class", "const", "default", "function", "let", "var"};
  std::string_view rest = trim(match.inside);
  if (rest.starts_with('{') || rest.starts_with("* ")) return true;
  if (match.whole().starts_with("export")) return is_one_of(take_until(rest, " "), kExported);
  const std::size_t quote = rest.find_first_of("'\"");
  return quote == 0 || (quote != kNowhere && rest.substr(0, quote).ends_with(" from ")) || rest.ends_with('{');
}

/// An import or an export goes on to a blank line outside braces. Docusaurus allows them in .md files too, where only
/// an import of its own parts is sure to be no example.
Replacement statement(Match& match) {
  Note& note = match.note;
  if (!is_statement(match)) return std::nullopt;
  if (note.syntax != MarkdownSyntax::kMdx) {
    return dropped_if(match.inside.find("@theme/") != kNowhere || match.inside.find("@site/") != kNowhere);
  }
  for (match.end = match.start; match.after().size() > 1;) {
    const std::string_view rest = match.after();
    if (rest.starts_with('\n') && rest.substr(ByteSet(" \t").skip(rest, 1)).starts_with('\n')) break;
    match.end += rest.starts_with('{') ? jsx_size(note, match.end, '}').value_or(1) : 1;
  }
  return "";
}

/// Only a string can be shown without running it.
Replacement expression(Match& match) {
  const std::optional<std::size_t> size = jsx_size(match.note, match.start, '}');
  if (!size) return std::nullopt;
  match.end = match.start + *size;
  const std::string_view code = trim(match.whole().substr(1, *size - 2));
  const bool is_string = (code.starts_with('"') || code.starts_with('\'')) && code.find(code[0], 1) == code.size() - 1;
  return is_string ? std::string(code.substr(1, code.size() - 2)) : "";
}

/// A component leaves its children, and an element of HTML loses attributes that hold JavaScript.
Replacement element(Match& match) {
  const std::string_view rest = match.after().substr(match.after().starts_with('/') ? 1 : 0);
  const std::string_view name = rest.substr(0, kLettersAndDigits.skip(rest));
  const bool is_tag = rest.starts_with('>') || (kLetters.has(rest[0]) && ByteSet(" \n/>.-").has(rest[name.size()]));
  const std::optional<std::size_t> size = is_tag ? jsx_size(match.note, match.start, '>') : std::nullopt;
  if (!size) return std::nullopt;
  match.end = match.start + *size;
  std::string markup(match.whole());
  std::ranges::replace(markup, '\n', ' ');
  if (name.empty() || starts_with_capital(name)) return shown_words(markup);
  return markup.find('{') == kNowhere ? markup : fmt::format("<{}{}>", name, markup.ends_with("/>") ? "/" : "");
}

/// Where an opening counts.
enum Where { kAnywhere, kWordStart, kLineStart };
/// How far off its closing may be.
enum Reach { kLine, kPage };

struct Rule {
  Where where;
  std::string_view opening;
  std::string_view closing;  ///< Empty if the action finds the end.
  Reach reach;
  Replacement (*action)(Match&);
};

/// The first that gives a replacement wins.
constexpr Rule kRules[] = {
    // HTML
    {kAnywhere, "<!--", "-->", kPage, html_comment},
    {kAnywhere, "<code", "</code>", kPage, keep},
    {kAnywhere, "<pre", "</pre>", kPage, keep},
    {kAnywhere, "<script", "</script>", kPage, keep},
    // GitHub and Obsidian
    {kAnywhere, "[^", "]", kLine, footnote},
    {kLineStart, "|", "\n", kLine, table_row},
    {kLineStart, "[!", "]", kLine, callout},
    {kAnywhere, "[[", "]]", kLine, wiki_link},
    {kAnywhere, "![[", "]]", kLine, wiki_link},
    {kAnywhere, "%%", "%%", kPage, comment},
    {kAnywhere, "$$", "$$", kPage, formula},
    {kWordStart, "$", "$", kLine, formula},
    {kWordStart, "#", "", kLine, tag},
    {kWordStart, "==", "==", kLine, highlight},
    {kWordStart, "^", "\n", kLine, block_id},
    // MkDocs
    {kLineStart, "!!!", "\n", kLine, admonition},
    {kLineStart, "???", "\n", kLine, admonition},
    {kLineStart, "===", "\n", kLine, admonition},
    {kLineStart, ":   ", "", kLine, definition},
    {kWordStart, "++", "++", kLine, keys},
    {kLineStart, "--8<--", "\n", kLine, drop},
    {kAnywhere, ":material-", ":", kLine, icon},
    {kAnywhere, ":octicons-", ":", kLine, icon},
    {kAnywhere, ":fontawesome-", ":", kLine, icon},
    {kAnywhere, ":simple-", ":", kLine, icon},
    {kWordStart, "markdown>", "", kLine, markdown_in_html},
    {kWordStart, "markdown=\"", "\">", kLine, markdown_in_html},
    // Hugo and Jekyll
    {kLineStart, "{{< highlight ", "{{< /highlight >}}", kPage, code_block},
    {kLineStart, "{% highlight ", "{% endhighlight %}", kPage, code_block},
    {kAnywhere, "{{<", ">}}", kPage, shortcode},
    {kAnywhere, "{{%", "%}}", kPage, shortcode},
    {kAnywhere, "{% ", "%}", kLine, shortcode},
    {kAnywhere, "{", "}", kLine, attribute_list},
    // Docusaurus and MDX
    {kLineStart, ":::", "\n", kLine, directive},
    {kLineStart, "import ", "\n", kLine, statement},
    {kLineStart, "export ", "\n", kLine, statement},
    {kAnywhere, "{/*", "*/}", kPage, drop},
    {kAnywhere, "{", "", kLine, expression},
    {kAnywhere, "<", "", kLine, element},
};

class Rewriter {
 public:
  Rewriter(std::string_view source, MarkdownSyntax syntax) : note_{source, syntax} {}

  PlainMarkdown run() && {
    survey();
    rewrite(note_.source);
    return std::move(note_.result);
  }

 private:
  /// Finds the code. To CommonMark the indented body of an admonition would be code, so md4c is shown the list items
  /// that such blocks will be, with every byte in its place.
  void survey() {
    std::string outline(note_.source);
    const std::string item = fmt::format("{}x", kListItem);
    for (std::size_t at = 0; (at = kIndentation.skip(outline, at)) < outline.size(); at = outline.find('\n', at) + 1) {
      if (starts_list_item(at) && outline.find('\n', at) >= at + item.size()) outline.replace(at, item.size(), item);
    }
    closings_ = {};
    note_.parts = parts_of(outline, note_.syntax);
  }

  /// It takes note of a footnote's label too.
  bool starts_list_item(std::size_t at) {
    return std::ranges::any_of(kRules, [&](const Rule& rule) {
      if (rule.action != admonition && rule.action != definition && rule.action != footnote) return false;
      std::optional<Match> match = find(rule, at);
      if (match && rule.action == footnote && match->after().starts_with(':')) note_.footnotes.insert(match->inside);
      return match && rule.action(*match).value_or("").starts_with(kListItem);
    });
  }

  void rewrite(std::string_view part) {
    static const ByteSet kFirstBytes = [] {
      std::string bytes;
      for (const Rule& rule : kRules) bytes += rule.opening.front();
      return ByteSet(bytes);
    }();
    const std::size_t start = part.data() - note_.source.data();
    const std::string_view source = note_.source.substr(0, start + part.size());
    for (std::size_t at = start; at < source.size();) {
      const std::size_t next = kFirstBytes.find(source, at);
      note_.result.text += source.substr(at, next - at);
      at = next < source.size() ? apply_rules(next, source.size()) : next;
    }
  }

  /// Writes what the text at `at` stands for, and returns where that ends, which is not past `limit`.
  std::size_t apply_rules(std::size_t at, std::size_t limit) {
    const bool is_literal = note_.parts[at] == MarkdownPart::kCode || (at > 0 && note_.source[at - 1] == '\\');
    for (const Rule& rule : kRules) {
      if (is_literal || rule.opening.front() != note_.source[at]) continue;
      std::optional<Match> match = find(rule, at);
      const Replacement replacement = match && match->end <= limit ? rule.action(*match) : std::nullopt;
      if (!replacement || match->end > limit) continue;
      note_.result.text += *replacement;
      if (!match->kept.empty()) rewrite(match->kept);
      note_.result.text += match->suffix;
      return match->end;
    }
    note_.result.text += note_.source[at];
    return at + 1;
  }

  std::optional<Match> find(const Rule& rule, std::size_t at) {
    const std::string_view source = note_.source;
    if (!source.substr(at).starts_with(rule.opening)) return std::nullopt;
    const std::size_t from = at + rule.opening.size();
    Match match{note_, at};
    if ((rule.where == kWordStart && !kSpaces.has(match.before())) ||
        (rule.where == kLineStart && !match.indentation())) {
      return std::nullopt;
    }
    std::size_t& closing = closings_[&rule - kRules];
    if (closing < from) closing = source.find(rule.closing, from);
    if (closing == kNowhere) return std::nullopt;
    match.inside = source.substr(from, closing - from);
    match.end = closing + (rule.closing == "\n" ? 0 : rule.closing.size());
    const bool is_inline = match.inside.size() <= kMaxInlineBytes && match.inside.find('\n') == kNowhere;
    return is_inline || rule.reach == kPage ? std::optional(match) : std::nullopt;
  }

  Note note_;
  /// Where each rule's closing was last found, so that no text is searched twice.
  std::array<std::size_t, std::size(kRules)> closings_{};
};

}  // namespace
}  // namespace dialects

PlainMarkdown without_dialects(std::string_view markdown, MarkdownSyntax syntax) {
  return dialects::Rewriter(markdown, syntax).run();
}

}  // namespace freshet::input
