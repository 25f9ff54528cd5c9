#include "operators/tokenize.hpp"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <string>

#include "freshet/errors.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/unicode.hpp"
#include "operators/text/word_runs.hpp"

namespace freshet {
namespace {

bool has_category(char32_t c, std::uint32_t mask) { return (U_GET_GC_MASK(static_cast<UChar32>(c)) & mask) != 0; }

bool starts_word(char32_t c) { return has_category(c, U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK); }

// Marks belong to their letter, and a soft hyphen or a joiner does not end a word.
bool continues_word(char32_t c) {
  return has_category(c, U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK) || c == 0xAD || c == 0x200C || c == 0x200D;
}

bool is_apostrophe(char32_t c) { return c == '\'' || c == U'’'; }

bool is_spaceless(char32_t c) {
  constexpr char32_t kFirstThai = 0xE00;
  if (c < kFirstThai) return false;
  const auto kind = u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_CONDITIONAL_JAPANESE_STARTER;
}

char32_t code_point_at(std::string_view text, std::size_t at) {
  return at < text.size() ? next_code_point(text, at) : U'\0';
}

// Where the word that starts at `at` ends, and whether it is in a script without spaces.
std::pair<std::size_t, bool> scan_word(std::string_view text, std::size_t at) {
  bool spaceless = false;
  while (at < text.size()) {
    std::size_t next = at;
    const char32_t c = next_code_point(text, next);
    if (!continues_word(c) && !(is_apostrophe(c) && starts_word(code_point_at(text, next)))) break;
    spaceless = spaceless || is_spaceless(c);
    at = next;
  }
  if (text.substr(at).starts_with("++")) return {at + 2, spaceless};
  return {text.substr(at).starts_with('#') ? at + 1 : at, spaceless};
}

// A full stop ends no sentence inside a number or a name, after an initial, or before a small letter.
bool ends_sentence(std::string_view word, std::string_view gap, std::string_view next_word) {
  bool stopped = false;
  for (std::size_t at = 0; at < gap.size();) {
    const char32_t c = static_cast<unsigned char>(gap[at]) < 0x80 ? gap[at++] : next_code_point(gap, at);
    if (c == '\n' || c == '\r' || c == '!' || c == '?') return true;
    if (c >= 0x80 && u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_S_TERM)) return true;
    if (c == '.') stopped = at > 1 || word.size() > 1;
    if (c == ' ' && stopped && !u_islower(static_cast<UChar32>(code_point_at(next_word, 0)))) return true;
  }
  return false;
}

void require_success(UErrorCode status) {
  if (U_FAILURE(status)) throw Error(std::string("ICU cannot find word breaks: ") + u_errorName(status));
}

}  // namespace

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
  mark_breaks(text);
  return tokens_;
}

std::span<const Token> Tokenizer::split_joined(std::string_view text) {
  tokens_.clear();
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(" \n", begin), text.size());
    const bool after_break = begin > 0 && text[begin - 1] == '\n';
    tokens_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint16_t>(end - begin), after_break});
  }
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

void Tokenizer::mark_breaks(std::string_view text) {
  for (std::size_t i = 1; i < tokens_.size(); ++i) {
    const std::size_t gap_start = tokens_[i - 1].start + tokens_[i - 1].length;
    const std::string_view gap(text.data() + gap_start, tokens_[i].start - gap_start);
    if (gap.size() == 1 && gap[0] == ' ') continue;
    tokens_[i].after_break = ends_sentence(tokens_[i - 1].in(text), gap, tokens_[i].in(text));
  }
}

}  // namespace freshet
