#include "engine/views/llr_space.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "engine/lsm/table.hpp"
#include "operators/algebra/matrix.hpp"
#include "operators/llr.hpp"

namespace freshet {
namespace {

/// A word's place among those of the space, which are in order of id.
using Place = std::uint16_t;
constexpr Place kNoPlace = std::numeric_limits<Place>::max();

/// Rows counted in one pass over the texts: 160 MB of counters.
constexpr std::size_t kRowsPerPass = 2000;
/// Pairs grow with the square of a sentence, so a longer run of content words is counted as several.
constexpr std::size_t kLongestSentence = 100;

std::vector<WordId> content_words(const State& state) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const auto dictionary = state.catalogue.words();
  std::vector<std::tuple<std::int64_t, std::string_view, WordId>> ranked;
  state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    if (entry.count < state.settings.min_count) return;
    const std::string_view lemma = dictionary.text(word);
    if (lemmatizer.is_content_word(lemma) && !state.removed_words.contains(lemma)) {
      ranked.emplace_back(-static_cast<std::int64_t>(entry.count), lemma, word);
    }
  });
  std::ranges::sort(ranked);
  std::vector<WordId> words;
  for (std::size_t i = 0; i < std::min(ranked.size(), llr::kWords); ++i) words.push_back(std::get<WordId>(ranked[i]));
  std::ranges::sort(words);
  return words;
}

/// The store's sentences, as the places of their content words.
class Sentences {
 public:
  Sentences(const State& state, std::span<const WordId> words)
      : state_(state), places_(state.catalogue.forms().size(), kNoPlace) {
    for (std::size_t place = 0; place < words.size(); ++place) {
      for (const FormId form : state.catalogue.forms_of(words[place])) places_[raw(form)] = static_cast<Place>(place);
    }
  }

  /// Visits each word of each sentence, with that sentence.
  template <class Visitor>
  void for_each_word(Visitor visit) const {
    const FormTable& table = state_.texts.form_table();
    std::vector<Place> sentence;
    const auto flush = [&] {
      for (const Place word : sentence) visit(word, sentence);
      sentence.clear();
    };
    state_.catalogue.for_each_record([&](ArticleId, const Record& record) {
      if (!record.is_article()) return;
      for (const FormId form : state_.texts.forms(record.text)) {
        const FormKind kind = table.kind(form);
        if (kind == FormKind::kBreak || sentence.size() == kLongestSentence) flush();
        if (kind == FormKind::kContent && places_[raw(form)] != kNoPlace) sentence.push_back(places_[raw(form)]);
      }
      flush();
    });
  }

 private:
  const State& state_;
  std::vector<Place> places_;  // By FormId.
};

llr::RowCompressor make_compressor(const State& state, std::span<const WordId> words, const Sentences& sentences) {
  std::vector<llr::Columns> index_vectors;
  for (const WordId word : words) {
    index_vectors.push_back(llr::Columns::of(state.catalogue.words().text(word), llr::columns_for(words.size())));
  }
  std::vector<double> totals(words.size());
  sentences.for_each_word([&](Place word, const std::vector<Place>& sentence) {
    totals[word] += static_cast<double>(std::ssize(sentence) - std::ranges::count(sentence, word));
  });
  return {std::move(index_vectors), std::move(totals)};
}

/// How often each word from `first` on shares a sentence with each other word.
void count_pairs(const Sentences& sentences, std::size_t first, Matrix<std::uint32_t> counts) {
  sentences.for_each_word([&](Place word, const std::vector<Place>& sentence) {
    if (word < first || word >= first + counts.rows) return;
    const std::span<std::uint32_t> row = counts.row(word - first);
    for (const Place other : sentence) {
      row[other] += other != word && row[other] != std::numeric_limits<std::uint32_t>::max() ? 1 : 0;
    }
  });
}

}  // namespace

void write_llr_space(const State& state, const Parallel& parallel, FileWriter& file) {
  const std::vector<WordId> words = content_words(state);
  const Sentences sentences(state, words);
  const llr::RowCompressor compressor = make_compressor(state, words, sentences);
  TableBuilder table(file, raw(ViewTable::kLlr), words.size());
  for (std::size_t first = 0; first < words.size(); first += kRowsPerPass) {
    std::vector<std::vector<llr::Cell>> rows(std::min(kRowsPerPass, words.size() - first));
    const auto counters = file.workspace().scratch<std::uint32_t>(rows.size() * words.size());
    const Matrix<std::uint32_t> counts{counters.data(), rows.size(), words.size()};
    count_pairs(sentences, first, counts);
    parallel(rows.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) rows[row] = compressor.compress(first + row, counts.row(row));
    });
    for (std::size_t row = 0; row < rows.size(); ++row)
      table.add(raw(words[first + row]), std::as_bytes(std::span(rows[row])));
  }
  table.finish();
}

}  // namespace freshet
