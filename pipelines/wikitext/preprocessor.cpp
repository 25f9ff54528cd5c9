#include "pipelines/wikitext/preprocessor.hpp"

#include <algorithm>
#include <vector>

#include "operators/text/scanning.hpp"
#include "pipelines/wikitext/tags.hpp"
#include "pipelines/wikitext/templates.hpp"

namespace freshet::input {
namespace {

/// Words are copied once for each template around them, so beyond this many they are dropped. MediaWiki stops at 100.
constexpr unsigned kMaxTemplateNesting = 100;
/// Breaks the line of the text, but not the line of the markup.
constexpr std::string_view kLineBreak = "&#10;";

class Preprocessor {
 public:
  explicit Preprocessor(std::string_view wikitext) : rest_(wikitext) { out_.reserve(wikitext.size()); }

  std::string run() && {
    static constexpr ByteSet kSyntax("{}<");
    while (copy(kSyntax.find(rest_)), !rest_.empty()) {
      if (rest_[0] == '{') {
        open_braces();
      } else if (rest_[0] == '}') {
        close_braces();
      } else if (rest_.starts_with("<!--")) {
        comment();
      } else {
        tag();
      }
    }
    return std::move(out_);
  }

 private:
  /// A run of "{" in the output that has not been closed.
  struct Opening {
    std::size_t start = 0;
    std::size_t braces = 0;
    unsigned nesting = 0;  ///< Of the templates whose words follow it.
  };

  void copy(std::size_t size) {
    out_.append(rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void open_braces() {
    const std::size_t braces = run_length(rest_);
    if (braces >= 2) open_.push_back({out_.size(), braces});
    copy(braces);
  }

  void close_braces() {
    std::size_t braces = run_length(rest_);
    rest_.remove_prefix(braces);
    while (braces >= 2 && !open_.empty()) braces -= close_innermost(braces);
    out_.append(braces, '}');
  }

  /// Two braces make a template, and three a parameter. Returns how many it used.
  std::size_t close_innermost(std::size_t available) {
    Opening& opening = open_.back();
    const std::size_t used = std::min({available, opening.braces, std::size_t{3}});
    const unsigned nesting = opening.nesting + 1;
    const std::string_view call = std::string_view(out_).substr(opening.start + opening.braces);
    const std::string words = used == 2 && nesting <= kMaxTemplateNesting ? expand_template(call) : std::string();
    opening.braces -= used;
    out_.resize(opening.start + opening.braces);
    out_ += words;
    if (opening.braces < 2) open_.pop_back();
    if (!open_.empty() && !words.empty()) open_.back().nesting = std::max(open_.back().nesting, nesting);
    return used;
  }

  void comment() {
    constexpr std::string_view kEnd = "-->";
    rest_.remove_prefix(std::string_view("<!--").size());
    const std::size_t end = comments_close_ ? rest_.find(kEnd) : std::string_view::npos;
    comments_close_ = end != std::string_view::npos;
    if (comments_close_) rest_.remove_prefix(end + kEnd.size());
  }

  void tag() {
    const std::optional<Tag> tag = read_tag(rest_);
    if (!tag || tag->role == Tag::Role::kUnknown) return copy(1);
    rest_.remove_prefix(tag->size);
    if (tag->role == Tag::Role::kBlock) {
      out_ += kLineBreak;
    } else if (tag->role != Tag::Role::kInline) {
      element(*tag);
    }
  }

  void element(const Tag& tag) {
    const std::optional<Content> content = content_of(tag, rest_);
    if (!content) return;
    rest_.remove_prefix(content->size);
    if (tag.role == Tag::Role::kLiteral) literal(content->text);
    if (tag.role == Tag::Role::kGallery) gallery(preprocess(content->text));
  }

  void literal(std::string_view text) {
    static constexpr ByteSet kMarkup("\n!#'*-:;=[]_{|}");
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool ends_entity = text[at] == ';' && at > 0 && kLettersAndDigits.has(text[at - 1]);
      const bool starts_entity = text[at] == '#' && at > 0 && text[at - 1] == '&';
      if (kMarkup.has(text[at]) && !ends_entity && !starts_entity) {
        out_ += "&#" + std::to_string(text[at]) + ';';
      } else {
        out_ += text[at];
      }
    }
  }

  void gallery(std::string_view lines) {
    while (!lines.empty()) {
      const std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
      if (const std::size_t bar = line.find('|'); bar != std::string_view::npos) {
        out_.append("[[File:-").append(line.substr(bar)).append(" ]]");
      }
    }
  }

  std::string_view rest_;
  std::string out_;
  std::vector<Opening> open_;
  bool comments_close_ = true;
};

}  // namespace

std::string preprocess(std::string_view wikitext) { return Preprocessor(wikitext).run(); }

}  // namespace freshet::input
