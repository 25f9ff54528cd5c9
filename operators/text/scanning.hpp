#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace freshet {

/// What a search of text returns when it finds nothing.
inline constexpr std::size_t kNowhere = std::string_view::npos;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A set of bytes that text is searched for with one look-up a byte.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char c : members) members_[static_cast<unsigned char>(c)] = true;
  }

  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  /// The first member at or after `from`, or the size of the text.
  constexpr std::size_t find(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && !has(text[from])) ++from;
    return from;
  }

  /// The first byte at or after `from` that is no member, or the size of the text.
  constexpr std::size_t skip(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && has(text[from])) ++from;
    return from;
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr ByteSet kSpaces(" \t\r\n");
inline constexpr ByteSet kDigits("0123456789");
inline constexpr ByteSet kLetters("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr ByteSet kLettersAndDigits("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");

constexpr std::string_view trim(std::string_view text) {
  text.remove_prefix(kSpaces.skip(text));
  while (!text.empty() && kSpaces.has(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes what comes before the next separator, and the separator, off the text. Without one it takes all.
constexpr std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + separator.size()));
  return part;
}

/// Whether the text is one or more ASCII digits.
constexpr bool is_digits(std::string_view text) { return !text.empty() && kDigits.skip(text) == text.size(); }

/// How often the first byte repeats at the front of the text.
constexpr std::size_t run_length(std::string_view text) {
  return text.empty() ? 0 : std::min(text.find_first_not_of(text[0]), text.size());
}

constexpr bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// `prefix` is ASCII, in small letters.
constexpr bool starts_with_any_case(std::string_view text, std::string_view prefix) {
  const auto same = [](char c, char small) { return c == small || (kLetters.has(c) && (c | ' ') == small); };
  return std::ranges::equal(text.substr(0, prefix.size()), prefix, same);
}

/// None unless all of the text is a number that the type can hold. `format` is that of from_chars, such as a base.
template <class Number>
std::optional<Number> to_number(std::string_view text, auto... format) {
  Number number{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number, format...);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

}  // namespace freshet
