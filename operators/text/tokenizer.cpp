#include "operators/text/tokenizer.hpp"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/primitives/selection.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

bool has_category(char32_t c, std::uint32_t mask) { return (U_GET_GC_MASK(static_cast<UChar32>(c)) & mask) != 0; }

bool starts_word(char32_t c) { return has_category(c, U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK); }

bool is_capital(char32_t c) { return c < 0x80 ? c >= 'A' && c <= 'Z' : u_isupper(static_cast<UChar32>(c)) != 0; }
bool is_small(char32_t c) { return c < 0x80 ? c >= 'a' && c <= 'z' : u_islower(static_cast<UChar32>(c)) != 0; }
bool is_digit(char32_t c) { return u_isdigit(static_cast<UChar32>(c)) != 0; }

// As Unicode's rules for word boundaries, UAX #29, class it.
int word_break_of(char32_t c) { return u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_WORD_BREAK); }

// Marks belong to their letter, as does Hebrew's geresh, and a soft hyphen or a joiner does not end a word.
bool continues_word(char32_t c) {
  return has_category(c, U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK) || c == 0xAD || c == 0x200C || c == 0x200D ||
         c == U'׳';
}

bool is_spaceless(char32_t c) {
  constexpr char32_t kFirstThai = 0xE00;
  if (c < kFirstThai) return false;
  const auto kind = u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_CONDITIONAL_JAPANESE_STARTER;
}

char32_t code_point_at(std::string_view text, std::size_t at) {
  return at < text.size() ? next_code_point(text, at) : U'\0';
}

// Whether `c` is inside a word when it stands between those two: an apostrophe, a middle dot or an invisible mark.
bool is_inside_word(char32_t before, char32_t c, char32_t after) {
  if (!starts_word(after)) return false;
  if (c == '\'' || c == U'’') return true;
  if (c < 0x80 || is_spaceless(before) || is_spaceless(after)) return false;
  const int kind = word_break_of(c);
  if (kind == U_WB_FORMAT) return true;
  constexpr char32_t kFirstWideMark = 0xFE10;  // These need no space after them.
  return c < kFirstWideMark && !is_digit(before) && !is_digit(after) &&
         (kind == U_WB_MIDLETTER || kind == U_WB_MIDNUMLET || kind == U_WB_ALETTER);
}

// Where the word that starts at `at` ends, and whether it is in a script without spaces.
std::pair<std::size_t, bool> scan_word(std::string_view text, std::size_t at) {
  bool spaceless = false;
  for (char32_t before = 0; at < text.size();) {
    std::size_t next = at;
    const char32_t c = next_code_point(text, next);
    if (!continues_word(c) && !is_inside_word(before, c, code_point_at(text, next))) break;
    spaceless = spaceless || is_spaceless(c);
    before = c;
    at = next;
  }
  if (text.substr(at).starts_with("++")) return {at + 2, spaceless};
  return {text.substr(at).starts_with('#') ? at + 1 : at, spaceless};
}

// The letters beside a punctuation mark, up to the next such mark or apostrophe.
struct WordPart {
  static constexpr ByteSet kMarks{".,:&\"'"};

  static WordPart first_of(std::string_view word) {
    return WordPart(word.substr(0, std::min(kMarks.find(word), word.find("’"))));
  }
  static WordPart last_of(std::string_view word) { return WordPart(word.substr(word.find_last_of(".,:&\"") + 1)); }

  explicit WordPart(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
      const char32_t c = next_code_point(text, at);
      if (has_category(c, U_GC_M_MASK)) continue;
      if (letters++ == 0) first = c;
      last = c;
      capitals += is_capital(c) ? 1 : 0;
    }
  }

  bool all_capitals() const { return capitals == letters; }
  bool is_capitalized() const { return is_capital(first) && !all_capitals(); }
  // As the last part of "U.S.", "B.Sc." or "D.Phil." does.
  bool can_end_abbreviation() const { return letters == 1 ? !is_digit(first) : is_capitalized() && letters <= 4; }

  char32_t first = 0;
  char32_t last = 0;
  unsigned letters = 0;
  unsigned capitals = 0;
};

// UAX #29 joins any two letters across a full stop. But a space is often missing after a sentence ("town.The") or an
// initial ("J.Smith"), so a capital that follows has to look like part of an abbreviation or of a name.
bool stop_joins(const WordPart& left, const WordPart& right, bool stop_follows) {
  if (is_digit(left.last) || is_digit(right.first)) return false;
  if (is_small(right.first)) return true;
  if (right.all_capitals() && right.letters > 1) return true;
  const bool short_left = left.letters <= 2;
  if (!is_capital(right.first)) return short_left && right.letters <= 2;
  if (right.letters == 1) return short_left && (is_capital(left.first) || left.letters == 1);
  return short_left && is_capital(left.first) && right.can_end_abbreviation() && (stop_follows || right.letters == 2);
}

// Whether one ASCII mark between two runs makes one word of them.
bool mark_joins(std::string_view before, char mark, std::string_view after, bool stop_follows) {
  const WordPart left = WordPart::last_of(before);
  const WordPart right = WordPart::first_of(after);
  if (is_spaceless(left.last) || is_spaceless(right.first) || !starts_word(left.last)) return false;
  if (is_digit(left.last) && is_digit(right.first)) return mark == '.' || mark == ',';
  switch (mark) {
    case '.':
      return stop_joins(left, right, stop_follows);
    case '&':  // "AT&T", or "at&t" as a query has it.
      return left.letters + right.letters <= 4 &&
             ((left.all_capitals() && right.all_capitals()) || (is_small(left.first) && is_small(right.first)));
    case ':':  // Finnish and Swedish inflect abbreviations so: "EU:n".
      return left.all_capitals() && left.letters > 1 && is_small(right.first) && right.letters <= 4;
    case '"':  // It is how Hebrew's gershayim is typed.
      return word_break_of(left.last) == U_WB_HEBREW_LETTER && word_break_of(right.first) == U_WB_HEBREW_LETTER &&
             right.letters <= 3;
    default:
      return false;
  }
}

// As in "the .NET runtime" and "(.com)".
bool has_leading_stop(std::string_view gap, std::string_view word, bool starts_text) {
  if (!(starts_text && gap == ".") && !gap.ends_with(" .") && !gap.ends_with("(.") && !gap.ends_with("\n.")) {
    return false;
  }
  const WordPart part = WordPart::first_of(word);
  return kLetters.has(word[0]) && part.letters > 1 && !part.is_capitalized();
}

void take_final_stop(std::string_view text, Token& token) {
  const std::size_t end = token.start + token.length;
  if (end < text.size() && text[end] == '.' && is_abbreviation(token.in(text))) ++token.length;
}

std::string_view gap_between(std::string_view text, Token first, Token second) {
  return text.substr(0, second.start).substr(first.start + first.length);
}

bool is_initial(std::string_view word) {
  std::size_t at = 0;
  const char32_t first = next_code_point(word, at);
  return at == word.size() && (first < 0x80 || is_capital(first) || is_small(first));
}

// A full stop ends no sentence inside a number or a name, after an initial, or before a small letter.
bool ends_sentence(std::string_view word, std::string_view gap, std::string_view next_word) {
  bool stopped = false;
  for (std::size_t at = 0; at < gap.size();) {
    const char32_t c = static_cast<unsigned char>(gap[at]) < 0x80 ? gap[at++] : next_code_point(gap, at);
    if (c == '\n' || c == '\r' || c == '!' || c == '?') return true;
    if (c >= 0x80 && u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_S_TERM)) return true;
    if (c == '.') stopped = at > 1 || !is_initial(word);
    if (c == ' ' && stopped && !is_small(code_point_at(next_word, 0))) return true;
  }
  return false;
}

constexpr ByteSet kJoiningMarks(".,:&\"");

// For each byte, a bit for each size of gap in which it cannot join two runs, belong to a word or end a sentence.
constexpr auto kPlainInGapsOf = [] {
  std::array<std::uint8_t, 256> sizes{};
  for (int c = ' '; c < 0x80; ++c) {
    if (c != '.' && c != '!' && c != '?') sizes[c] = kJoiningMarks.has(static_cast<char>(c)) ? 1 << 2 : 1 << 2 | 1 << 1;
  }
  return sizes;
}();

// Whether the gap is one or two bytes that ask for nothing, as a space, a hyphen or ", " does.
bool is_plain_gap(std::string_view text, Token first, Token second) {
  const std::uint32_t end = first.start + first.length;
  const auto sizes_for = [&](std::uint32_t at) { return kPlainInGapsOf[static_cast<unsigned char>(text[at])]; };
  return ((sizes_for(end) & sizes_for(second.start - 1)) >> std::min(second.start - end, 3U) & 1) != 0;
}

void require_success(UErrorCode status) {
  if (U_FAILURE(status)) throw Error(std::string("ICU cannot find word breaks: ") + u_errorName(status));
}

}  // namespace

bool is_abbreviation(std::string_view token) {
  if (token.ends_with('.')) token.remove_suffix(1);
  const std::size_t stop = token.rfind('.');
  return stop != kNowhere && stop > 0 && WordPart(token.substr(stop + 1)).can_end_abbreviation();
}

struct Tokenizer::WordBreaker {
  WordBreaker() { require_success(status); }

  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUBreakIteratorPointer breaks{ubrk_open(UBRK_WORD, "", nullptr, 0, &status)};
};

Tokenizer::Tokenizer() = default;
Tokenizer::~Tokenizer() = default;

inline void Tokenizer::emit(std::size_t begin, std::size_t end) {
  if (end - begin > kMaxWordBytes) return;
  Token& token = tokens_.emplace_back();
  token.start = static_cast<std::uint32_t>(begin);
  token.length = static_cast<std::uint16_t>(end - begin);
}

std::span<const Token> Tokenizer::split(std::string_view text) {
  tokens_.clear();
  const std::size_t count = find_word_runs(text, edges_);
  for (std::size_t i = 0; i < count; i += 2) {
    if ((edges_[i + 1] & kMixedRun) != 0) {
      split_mixed(text, edges_[i], edges_[i + 1] & ~kMixedRun);
    } else {
      emit(edges_[i], edges_[i + 1]);
    }
  }
  read_gaps(text);
  return tokens_;
}

void Tokenizer::split_mixed(std::string_view text, std::size_t begin, std::size_t end) {
  const std::string_view run = text.substr(0, end);
  while (begin < end) {
    std::size_t next = begin;
    if (starts_word(next_code_point(run, next))) {
      const auto [word_end, spaceless] = scan_word(run, begin);
      if (spaceless) {
        split_spaceless(text, begin, word_end);
      } else {
        emit(begin, word_end);
      }
      next = word_end;
    }
    begin = next;
  }
}

void Tokenizer::split_spaceless(std::string_view text, std::size_t begin, std::size_t end) {
  if (!breaker_) breaker_ = std::make_unique<WordBreaker>();
  UBreakIterator* breaks = breaker_->breaks.getAlias();
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer run(utext_openUTF8(nullptr, &text[begin], static_cast<int64_t>(end - begin), &status));
  ubrk_setUText(breaks, run.getAlias(), &status);
  require_success(status);
  for (std::int32_t from = 0, to = 0; (to = ubrk_next(breaks)) != UBRK_DONE; from = to) {
    const std::size_t start = begin + static_cast<std::size_t>(from);
    if (starts_word(code_point_at(text, start))) emit(start, begin + static_cast<std::size_t>(to));
  }
}

// Joins the runs that punctuation does not divide, gives words their own full stops, and marks the ends of sentences.
void Tokenizer::read_gaps(std::string_view text) {
  if (tokens_.empty()) return;
  const auto take_leading_stop = [&](std::string_view gap, Token& token) {
    if (token.length == kMaxWordBytes || !has_leading_stop(gap, token.in(text), token.start == 1)) return;
    --token.start;
    ++token.length;
  };
  const auto read_gap = [&](Token& last, Token& token) {
    const std::size_t end = last.start + last.length;
    const std::size_t joined = token.start + token.length - last.start;
    if (token.start == end + 1 && kJoiningMarks.has(text[end]) && joined < kMaxWordBytes &&
        mark_joins(last.in(text), text[end], token.in(text), text.substr(token.start + token.length, 1) == ".")) {
      last.length = static_cast<std::uint16_t>(joined);
      token = std::exchange(last, {});  // The empty one is erased at the end.
      return;
    }
    take_final_stop(text, last);
    if (text[token.start - 1] == '.') take_leading_stop(gap_between(text, last, token), token);
    token.after_break = ends_sentence(last.in(text), gap_between(text, last, token), token.in(text));
  };
  const std::span<Token> tokens = tokens_;
  take_leading_stop(text.substr(0, tokens[0].start), tokens[0]);
  for_each_where(
      tokens.size() - 1, [=](std::size_t i) { return !is_plain_gap(text, tokens[i], tokens[i + 1]); },
      [&](std::size_t i) { read_gap(tokens[i], tokens[i + 1]); });
  take_final_stop(text, tokens.back());
  std::erase_if(tokens_, [](Token token) { return token.length == 0; });
}

}  // namespace freshet
