#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/primitives/bytes.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

/// Reads one word's postings in one segment. In varints they are the last row, then for each text that has the word
/// the gap in rows, the count, and as many gaps in position.
class PostingReader {
 public:
  explicit PostingReader(Bytes list) : at_(list.data()), end_(list.data() + list.size()), last_row_(get_varint(at_)) {}

  /// Moves to the next text, past any positions that were not read.
  bool next() {
    while (unread_ > 0) unread_ -= static_cast<std::uint32_t>(*at_++) < 0x80 ? 1 : 0;
    if (at_ == end_) return false;
    row_ += get_varint(at_);
    rest_ = at_;
    unread_ = count_ = get_varint(at_);
    position_ = 0;
    return true;
  }

  std::uint32_t row() const { return row_; }
  std::uint32_t count() const { return count_; }
  std::uint32_t last_row() const { return last_row_; }

  /// The next of count() positions among the text's content words.
  std::uint32_t position() {
    --unread_;
    return position_ += get_varint(at_);
  }

  /// The encoded count and positions of this text.
  Bytes entry() {
    while (unread_ > 0) position();
    return {rest_, at_};
  }
  /// As entry(), with all later texts.
  Bytes rest() const { return {rest_, end_}; }

 private:
  const std::byte* at_;
  const std::byte* end_;
  std::uint32_t last_row_;
  const std::byte* rest_ = nullptr;
  std::uint32_t row_ = 0;
  std::uint32_t count_ = 0;
  std::uint32_t unread_ = 0;
  std::uint32_t position_ = 0;
};

/// A word and how often a text has it.
struct Term {
  WordId word;
  std::uint32_t count;

  bool operator==(const Term&) const = default;
};

/// Visits a text's terms in order of id. In varints each is the gap in ids and the count.
template <class Visit>
void for_each_term(Bytes terms, Visit visit) {
  std::uint32_t word = 0;
  for (const std::byte* at = terms.data(); at != terms.data() + terms.size();) {
    word += get_varint(at);
    visit(Term{WordId{word}, get_varint(at)});
  }
}

/// Stands between the last word of a sentence and the first of the next.
inline constexpr FormId kSentenceBreak = kNo<FormId>;

/// A text's words as written, with its sentence breaks. Each is the varint of its id plus one.
inline std::vector<FormId> decode_forms(Bytes forms) {
  std::vector<FormId> decoded;
  for (const std::byte* at = forms.data(); at != forms.data() + forms.size();) {
    decoded.push_back(FormId{get_varint(at) - 1});
  }
  return decoded;
}

}  // namespace freshet
