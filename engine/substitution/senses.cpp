// A word's senses, each with the words and a sentence that show it.

#include <algorithm>

#include "engine/phrases/entries.hpp"
#include "engine/reader/corrector.hpp"
#include "engine/reader/sentences.hpp"
#include "engine/similarity/neighbors.hpp"
#include "engine/substitution/sense_induction.hpp"

namespace freshet {
namespace {

using substitution::InducedSense;

constexpr std::size_t kSenseSample = 4000;

/// The most typical sentence that reads well and has one of the most telling collocates, or else the next best.
std::string example_of(const Reader& reader, const InducedSense& sense,
                       std::span<const std::vector<FormId>> sentences) {
  constexpr std::size_t kTelling = 3;
  // In forms: no heading, and no paragraph.
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kLongest = 36;
  const auto telling = std::span(sense.collocates).first(std::min(sense.collocates.size(), kTelling));
  const auto is_telling = [&](FormId form) {
    return std::ranges::count(telling, reader.corpus.form_table().word(form)) > 0;
  };
  const std::uint32_t best = std::ranges::max(sense.lines, {}, [&](std::uint32_t line) {
    const std::vector<FormId>& forms = sentences[line];
    return std::tuple(forms.size() >= kShortest && forms.size() <= kLongest && has_closing_mark(reader, forms),
                      std::ranges::any_of(forms, is_telling));
  });
  return written_sentence(reader, sentences[best]);
}

/// The words that show a sense: its collocates, and if those are too few, the words nearest to its occurrences.
std::vector<std::string> words_of(const Reader& reader, const InducedSense& sense, const Concordance& concordance,
                                  std::string_view asked, WordQuery query) {
  const Vocabulary& vocabulary = reader.vocabulary;
  std::vector<std::string> words;
  for (const WordId word : sense.collocates) {
    if (words.size() == query.count) return words;
    if (!reader.blocked().bars(word) &&
        (!query.pos || vocabulary.lemmatizer().can_be(vocabulary.lemma(word), *query.pos))) {
      words.push_back(in_usual_case(vocabulary, word, vocabulary.display(word)));
    }
  }
  query.space = WordSpace::kDense;
  query.phrases = false;
  std::vector<float> vector = concordance.vector(sense.lines);
  vector.resize(reader.settings.dimensions);
  for (ScoredWord& near : neighbors_of(reader, *word_model(reader, query.space), vector, std::array{asked}, query)) {
    if (words.size() < query.count && std::ranges::count(words, near.word) == 0) words.push_back(std::move(near.word));
  }
  return words;
}

}  // namespace

std::vector<WordSense> Snapshot::senses(std::string_view word, const WordQuery& query) const {
  const Reader reader(*this, query.blocked);
  if (!is_one_word(word) && reader.vocabulary.phrase(word).size() > 1) {
    throw UsageError("senses are those of one word, not of a phrase");
  }
  const WordId id = require_word_with_vector(reader, word);
  const TagFilter tags(reader, query);
  if (!occurs_within(reader, {{id}}, tags)) tags.throw_absent(word);
  std::optional<substitution::ContextSample> sample;
  std::vector<InducedSense> induced;
  const auto induce = [&] {
    induced = induce_senses(reader, id, sample.emplace(reader, id, substitution::Casing::kAny, kSenseSample, tags));
  };
  std::vector<std::vector<FormId>> sentences;  // One for each line of the sample, which has the same occurrences.
  const auto read_sentences = [&] {
    sample_occurrences(reader, {{id}}, {kSenseSample, kSentenceReach, tags}, [&](const Occurrence& occurrence) {
      const std::span<const FormId> sentence = sentence_of(reader, occurrence);
      sentences.emplace_back(sentence.begin(), sentence.end());
    });
  };
  in_parallel(std::bind_front(&Reader::parallel, &reader), induce, read_sentences);
  float total = 0;
  for (const InducedSense& sense : induced) total += static_cast<float>(sense.lines.size());
  std::vector<WordSense> senses;
  for (const InducedSense& sense : induced) {
    senses.push_back({.share = static_cast<float>(sense.lines.size()) / total,
                      .words = words_of(reader, sense, sample->concordance(), word, query),
                      .example = example_of(reader, sense, sentences)});
  }
  return senses;
}

}  // namespace freshet
