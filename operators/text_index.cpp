#include "operators/text_index.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>

#include "operators/postings.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// Gaps and removed words have a rank too, so that the loop over a text needs no branch.
constexpr std::uint32_t kUncountedRank = 0;

// All that the loop over a text needs of a form, in a quarter of a cache line.
struct PreparedForm {
  std::array<std::byte, kMaxVarintBytes> encoded;
  std::uint8_t encoded_size;
  std::uint8_t is_content;
  std::uint8_t is_stop_word;
  std::uint32_t rank;  // Of its word among the words of these texts.
  std::uint32_t count;
};

// A content word at a position, or a stop word and how often the text has it.
struct Hit {
  std::uint32_t row;
  std::uint32_t position_or_count;
};

template <class T>
auto uninitialized(std::size_t size) {
  return std::make_unique_for_overwrite<T[]>(size);
}

// Inverts texts by a counting sort of their hits by word.
class Indexer {
 public:
  Indexer(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms) : texts_(texts) {
    prepare(forms);
    encode_texts();
    sort_by_word();
    write_words();
    write_labels();
  }

  TextIndex take() && { return std::move(index_); }

 private:
  struct StopWordHit {
    std::uint32_t rank;
    Hit hit;
  };

  // Encodes each form's id, and ranks the words by id.
  void prepare(std::span<const IndexedForm> forms) {
    std::vector<std::uint64_t> by_word;
    forms_.resize(forms.size());
    for (std::uint32_t i = 0; i < forms.size(); ++i) {
      std::byte* end = forms_[i].encoded.data();
      put_varint(end, raw(forms[i].id) + 1);
      forms_[i].encoded_size = static_cast<std::uint8_t>(end - forms_[i].encoded.data());
      forms_[i].is_content = forms[i].kind == FormKind::kContent ? 1 : 0;
      forms_[i].is_stop_word = forms[i].kind == FormKind::kStopWord && forms[i].is_counted() ? 1 : 0;
      if (forms[i].is_counted()) by_word.push_back(std::uint64_t{raw(forms[i].word)} << 32 | i);
    }
    sort_keys(by_word);
    for (const std::uint64_t key : by_word) {
      const auto i = static_cast<std::uint32_t>(key);
      if (words_.back().word != forms[i].word) words_.push_back(forms[i]);
      forms_[i].rank = static_cast<std::uint32_t>(words_.size() - 1);
    }
  }

  void encode_texts() {
    std::size_t all = 0;
    std::size_t longest = 0;
    for (const TextToIndex& text : texts_) {
      all += text.forms.size();
      longest = std::max(longest, text.forms.size());
    }
    const auto encoded = uninitialized<std::byte>(all * kMaxVarintBytes + sizeof(std::uint64_t));
    const auto stop_words = uninitialized<std::uint32_t>(longest + 1);
    content_ = uninitialized<std::uint32_t>(all + 1);
    index_.checkpoints.resize(all / kCheckpointInterval + 2);
    stop_word_counts_.resize(words_.size());

    TextRow at{kNo<TextId>, kNo<ArticleId>, 0, 0, 0, 0, 0};
    for (const TextToIndex& text : texts_) {
      index_.rows.push_back({text.id, text.article, 0, at.forms, at.checkpoints, text.seed, at.positions});
      count_stop_words({stop_words.get(), encode_text(text.forms, encoded.get(), stop_words.get(), at)});
    }
    index_.rows.push_back(at);
    index_.forms.assign(encoded.get(), encoded.get() + at.forms);
    index_.checkpoints.resize(at.checkpoints);
    index_.counts.forms.resize(forms_.size());
    std::ranges::transform(forms_, index_.counts.forms.begin(), &PreparedForm::count);
  }

  // Encodes a text with its checkpoints, counts its forms, and lists the ranks of its content words and of its stop
  // words, whose end it returns. The loop has no branch: it always writes, and advances only over what was wanted.
  std::uint32_t* encode_text(std::span<const FormNumber> text, std::byte* encoded, std::uint32_t* stop_words,
                             TextRow& at) {
    std::byte* const start = encoded + at.forms;
    std::uint32_t* const content = &content_[at.positions];
    checkpoints_.resize(text.size() / kCheckpointInterval + 2);
    std::uint32_t* const checkpoints = checkpoints_.data();
    PreparedForm* const forms = forms_.data();
    std::uint32_t offset = 0;
    std::uint32_t position = 0;
    for (const FormNumber number : text) {
      const PreparedForm form = forms[number];
      ++forms[number].count;
      // The last form to land on a checkpoint is the content word at a multiple of the interval.
      checkpoints[(position + kCheckpointInterval - 1) / kCheckpointInterval] = offset;
      std::memcpy(start + offset, &form, sizeof(std::uint64_t));
      offset += form.encoded_size;
      content[position] = form.rank;
      position += form.is_content;
      *stop_words = form.rank;
      stop_words += form.is_stop_word;
    }
    const std::uint32_t kept = position == 0 ? 0 : (position - 1) / kCheckpointInterval;
    std::copy_n(checkpoints + 1, kept, &index_.checkpoints[at.checkpoints]);
    at.forms += offset;
    at.checkpoints += kept;
    at.positions += position;
    return stop_words;
  }

  // Makes one hit of each distinct stop word of the last row.
  void count_stop_words(std::span<std::uint32_t> ranks) {
    std::size_t distinct = 0;
    for (const std::uint32_t rank : ranks) {
      ranks[distinct] = rank;
      distinct += stop_word_counts_[rank]++ == 0 ? 1 : 0;
    }
    const auto row = static_cast<std::uint32_t>(index_.rows.size() - 1);
    for (const std::uint32_t rank : ranks.first(distinct)) {
      stop_word_hits_.push_back({rank, {row, std::exchange(stop_word_counts_[rank], 0)}});
    }
  }

  // Turns the counts into where each rank starts, and then moves each start to its end while filling in.
  void sort_by_word() {
    constexpr std::size_t kAhead = 16;
    ends_.resize(words_.size() + 1);
    for (const PreparedForm& form : forms_) ends_[form.rank + 1] += form.is_content * form.count;
    for (const StopWordHit& stop_word : stop_word_hits_) ++ends_[stop_word.rank + 1];
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    hits_ = uninitialized<Hit>(ends_.back());
    for (std::uint32_t row = 0; row < texts_.size(); ++row) {
      const std::span content(&content_[index_.rows[row].positions], &content_[index_.rows[row + 1].positions]);
      const std::uint32_t removed_before = ends_[kUncountedRank];
      for (std::uint32_t position = 0; position < content.size(); ++position) {
        if (position + kAhead < content.size()) __builtin_prefetch(&hits_[ends_[content[position + kAhead]]], 1);
        hits_[ends_[content[position]]++] = {row, position};
      }
      index_.rows[row].tokens = static_cast<std::uint32_t>(content.size()) - (ends_[kUncountedRank] - removed_before);
    }
    for (const auto& [rank, hit] : stop_word_hits_) hits_[ends_[rank]++] = hit;
  }

  void write_words() {
    PostingWriter list;
    index_.words.entries.reserve(words_.size());
    index_.counts.words.reserve(words_.size());
    index_.words.bytes.reserve(std::size_t{ends_.back()} * 3 + words_.size() * 4);
    for (std::uint32_t rank = kUncountedRank + 1; rank < words_.size(); ++rank) {
      std::span hits(hits_.get() + ends_[rank - 1], hits_.get() + ends_[rank]);
      if (hits.empty()) continue;
      const bool is_stop_word = words_[rank].kind == FormKind::kStopWord;
      if (!is_stop_word) hits = take_positions(hits, list);
      std::uint32_t total = 0;
      for (const auto [row, count] : hits) {
        list.add(row, count);
        total += count;
      }
      index_.counts.words.push_back({words_[rank].word, is_stop_word, total, static_cast<std::uint32_t>(hits.size())});
      end_list(raw(words_[rank].word), list, index_.words);
    }
  }

  // Adds a content word's positions to the list, and leaves one hit for each row, with its count. No branch could
  // predict where a row ends.
  static std::span<Hit> take_positions(std::span<Hit> hits, PostingWriter& list) {
    std::size_t rows = 0;
    std::uint32_t count = 0;
    Hit last{~0U, 0};
    for (const Hit hit : hits) {
      const auto is_new_row = static_cast<std::uint32_t>(hit.row != last.row);
      const std::uint32_t if_same_row = is_new_row - 1;
      list.add_position_gap(hit.position_or_count - (last.position_or_count & if_same_row));
      count = (count & if_same_row) + 1;
      rows += is_new_row;
      hits[rows - 1] = {hit.row, count};
      last = hit;
    }
    return hits.first(rows);
  }

  void write_labels() {
    std::vector<Label> labels;
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < texts_.size(); ++row) {
      labels.insert(labels.end(), texts_[row].labels.begin(), texts_[row].labels.end());
      rows.resize(labels.size(), row);
    }
    const std::vector<std::uint32_t> order = sorted_order(labels);
    PostingWriter list;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const Label label = labels[order[i]];
      list.add(rows[order[i]], 1);
      if (i + 1 == order.size() || labels[order[i + 1]] != label) end_list(label, list, index_.labels);
    }
  }

  static void end_list(std::uint64_t key, PostingWriter& list, PostingLists& lists) {
    list.take(lists.bytes);
    lists.entries.push_back({key, lists.bytes.size()});
  }

  std::span<const TextToIndex> texts_;
  std::vector<PreparedForm> forms_;
  std::vector<IndexedForm> words_{kUncountedRank + 1};  // By rank.
  std::unique_ptr<std::uint32_t[]> content_;            // Each content word's rank.
  std::vector<std::uint32_t> checkpoints_;              // Of the text in hand.
  std::vector<std::uint32_t> stop_word_counts_;         // Of the text in hand, by rank.
  std::vector<StopWordHit> stop_word_hits_;
  std::vector<std::uint32_t> ends_;  // Of each rank's hits.
  std::unique_ptr<Hit[]> hits_;
  TextIndex index_;
};

}  // namespace

std::vector<Label> labels_of(std::span<const std::uint32_t> title_terms, std::span<const TagId> tags) {
  std::vector<Label> labels(title_terms.size() + tags.size());
  std::ranges::transform(tags, std::ranges::transform(title_terms, labels.begin(), title_label).out, tag_label);
  return labels;
}

TextIndex index_texts(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms) {
  return Indexer(texts, forms).take();
}

}  // namespace freshet
