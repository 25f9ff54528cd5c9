#include "operators/text_index.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "operators/postings.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// Stop words and removed words have ranks too, so that the loop over tokens needs no branch.
constexpr std::uint32_t kStopRank = 0;
constexpr std::uint32_t kRemovedRank = 1;
constexpr std::uint32_t kFirstWordRank = 2;

// All that the loop over tokens needs of a form, in a quarter of a cache line.
struct PreparedForm {
  std::array<std::byte, kMaxVarintBytes> encoded;
  std::uint8_t encoded_size;
  std::uint32_t rank;  // Of its word among the words of these texts.
  std::uint32_t count;
};

struct Occurrence {
  std::uint32_t row;
  std::uint32_t position;
};

template <class T>
auto uninitialized(std::size_t size) {
  return std::make_unique_for_overwrite<T[]>(size);
}

// A counting sort of the content words by word, from which the postings and the terms are read off.
class Indexer {
 public:
  Indexer(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms) : texts_(texts) {
    prepare(forms);
    read_tokens();
    sort_by_word();
    write_postings();
    write_terms();
  }

  TextIndex take() && { return std::move(index_); }

 private:
  // Encodes each form's id, and ranks the words by id.
  void prepare(std::span<const IndexedForm> forms) {
    std::vector<std::uint64_t> by_word;
    forms_.resize(forms.size());
    for (std::uint32_t i = 0; i < forms.size(); ++i) {
      std::byte* end = forms_[i].encoded.data();
      put_varint(end, raw(forms[i].id) + 1);
      forms_[i].encoded_size = static_cast<std::uint8_t>(end - forms_[i].encoded.data());
      forms_[i].rank = forms[i].removed ? kRemovedRank : kStopRank;
      if (!forms[i].removed && forms[i].word != kNo<WordId>) {
        by_word.push_back(std::uint64_t{raw(forms[i].word)} << 32 | i);
      }
    }
    sort_keys(by_word);
    for (const std::uint64_t key : by_word) {
      const auto i = static_cast<std::uint32_t>(key);
      if (words_.back().word != forms[i].word) words_.push_back(forms[i]);
      forms_[i].rank = static_cast<std::uint32_t>(words_.size() - 1);
    }
  }

  // Encodes the texts, counts each form, and lists the ranks of the content words. The loop over tokens has no branch:
  // it always writes, and then advances only over what was wanted.
  void read_tokens() {
    std::size_t tokens = 0;
    for (const TextToIndex& text : texts_) tokens += text.tokens.size();
    const auto encoded = uninitialized<std::byte>((tokens + 2) * (kMaxVarintBytes + 1));
    content_ = uninitialized<std::uint32_t>(tokens + 1);
    std::byte* out = encoded.get();
    std::uint32_t* content = content_.get();
    const auto add_row = [&](TextId id, ArticleId article) {
      index_.rows.push_back({id, article, 0, static_cast<std::uint64_t>(out - encoded.get()), 0,
                             static_cast<std::uint64_t>(content - content_.get())});
    };
    PreparedForm* const forms = forms_.data();
    for (const TextToIndex& text : texts_) {
      add_row(text.id, text.article);
      std::uint32_t after_break = 0;
      for (const FormToken token : text.tokens) {
        PreparedForm& form = forms[token / 2];
        ++form.count;
        *out = std::byte{0};  // A sentence break.
        out += token % 2;
        std::memcpy(out, &form, sizeof(std::uint64_t));
        out += form.encoded_size;
        after_break |= token % 2;  // Carried over stop words to the next content word.
        *content = form.rank * 2 + after_break;
        const std::uint32_t is_content = form.rank != kStopRank ? 1 : 0;
        content += is_content;
        after_break &= ~is_content;
      }
    }
    add_row(kNo<TextId>, kNo<ArticleId>);
    index_.forms.assign(encoded.get(), out);
  }

  // Turns the counts into where each rank starts, and then moves each start to its end while filling in.
  void sort_by_word() {
    ends_.resize(words_.size() + 1);
    for (const PreparedForm& form : forms_) {
      if (form.rank != kStopRank) ends_[form.rank + 1] += form.count;
    }
    for (std::size_t rank = 1; rank < ends_.size(); ++rank) ends_[rank] += ends_[rank - 1];
    occurrences_ = uninitialized<Occurrence>(ends_.back());
    for (std::uint32_t row = 0; row < texts_.size(); ++row) {
      const std::span content(&content_[index_.rows[row].contexts], &content_[index_.rows[row + 1].contexts]);
      const std::uint32_t removed_before = ends_[kRemovedRank];
      for (std::uint32_t position = 0; position < content.size(); ++position) {
        occurrences_[ends_[content[position] / 2]++] = {row, position};
      }
      index_.rows[row].tokens = static_cast<std::uint32_t>(content.size()) - (ends_[kRemovedRank] - removed_before);
    }
  }

  void write_postings() {
    const auto encoded = uninitialized<std::byte>((3 * std::size_t{ends_.back()} + words_.size()) * kMaxVarintBytes);
    std::byte* out = encoded.get();
    index_.contexts.resize(ends_.back());
    // A text's terms go where its content words are, since they cannot be more.
    terms_ = uninitialized<Term>(ends_.back() + 1);
    for (const TextRow& row : index_.rows) term_ends_.push_back(&terms_[row.contexts]);
    for (std::uint32_t rank = kFirstWordRank; rank < words_.size(); ++rank) {
      const std::span occurrences(occurrences_.get() + ends_[rank - 1], occurrences_.get() + ends_[rank]);
      if (occurrences.empty()) continue;
      write_word(words_[rank], occurrences, out);
      index_.words.push_back({words_[rank].word, static_cast<std::uint32_t>(out - encoded.get())});
    }
    index_.postings.assign(encoded.get(), out);
    for (std::size_t i = 0; i < index_.contexts.size(); ++i) index_.contexts[i].set_after_break(content_[i] % 2 != 0);
  }

  // Writes one word's postings, and puts its terms and contexts in the places of the texts that have it.
  void write_word(const IndexedForm& word, std::span<const Occurrence> occurrences, std::byte*& end) {
    std::byte* out = end;
    put_varint(out, occurrences.back().row);
    for (std::uint32_t last_row = 0; !occurrences.empty();) {
      const std::uint32_t row = occurrences[0].row;
      std::uint32_t count = 1;
      while (count < occurrences.size() && occurrences[count].row == row) ++count;
      put_varint(out, row - last_row);
      put_varint(out, count);
      *term_ends_[row]++ = {word.word, count};
      const Context context(word.vector);
      Context* const contexts = &index_.contexts[index_.rows[row].contexts];
      std::uint32_t last_position = 0;
      for (const Occurrence& occurrence : occurrences.first(count)) {
        put_varint(out, occurrence.position - last_position);
        last_position = occurrence.position;
        contexts[last_position] = context;
      }
      occurrences = occurrences.subspan(count);
      last_row = row;
    }
    end = out;
  }

  void write_terms() {
    const auto encoded = uninitialized<std::byte>(2 * kMaxVarintBytes * ends_.back());
    std::byte* out = encoded.get();
    for (std::size_t row = 0; row < index_.rows.size(); ++row) {
      index_.rows[row].terms = static_cast<std::uint64_t>(out - encoded.get());
      std::uint32_t last_word = 0;
      for (const Term& term : std::span(&terms_[index_.rows[row].contexts], term_ends_[row])) {
        put_varint(out, raw(term.word) - last_word);
        put_varint(out, term.count);
        last_word = raw(term.word);
      }
    }
    index_.terms.assign(encoded.get(), out);
  }

  std::span<const TextToIndex> texts_;
  std::vector<PreparedForm> forms_;
  std::vector<IndexedForm> words_{kFirstWordRank};  // By rank.
  std::unique_ptr<std::uint32_t[]> content_;        // Each content word's rank, as a FormToken has its form.
  std::vector<std::uint32_t> ends_;                 // Of each rank's occurrences.
  std::unique_ptr<Occurrence[]> occurrences_;
  std::unique_ptr<Term[]> terms_;
  std::vector<Term*> term_ends_;
  TextIndex index_;
};

}  // namespace

TextIndex index_texts(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms) {
  return Indexer(texts, forms).take();
}

}  // namespace freshet
