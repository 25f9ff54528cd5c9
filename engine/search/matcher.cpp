#include "engine/search/matcher.hpp"

#include <algorithm>

#include "operators/text/tokenizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

Matcher::Matcher(const State& state, const ParsedQuery& query)
    : state_(state), table_(state.texts.form_table()), lemmatizer_(state.lemmatizer()) {
  for (const QueryTerm& term : query.terms) {
    for (const QueryTerm::Word word : term.words) finder_.add(word.id, static_cast<std::uint32_t>(weights_.size()));
    weights_.push_back(term.weight);
  }
}

std::span<const FormId> Matcher::read(TextPlace text) {
  return decoder_(state_.texts.segments()[text.segment].segment->whole(text.row).forms);
}

std::vector<Hit> Matcher::hits(std::span<const FormId> text) const {
  std::vector<Hit> found;
  for (std::uint32_t place = 0; place < text.size(); ++place) {
    if (const auto term = finder_.find(table_[text[place]].word)) found.push_back({place, *term});
  }
  return found;
}

std::optional<Passage> Matcher::find(const QuotedPhrase& phrase, std::span<const FormId> text) const {
  for (std::uint32_t place = 0; place < text.size(); ++place) {
    if (!phrase.words.front().term.has(table_[text[place]].word)) continue;
    if (const auto passage = phrase_at(phrase, text, place)) return passage;
  }
  return std::nullopt;
}

// Ids rule out nearly every place, and only then are spellings compared.
std::optional<Passage> Matcher::phrase_at(const QuotedPhrase& phrase, std::span<const FormId> text,
                                          std::uint32_t begin) const {
  std::uint32_t end = begin;
  const auto all_words = [&](auto agree) {
    end = begin;
    return std::ranges::all_of(phrase.words, [&](const QuotedPhrase::Word& word) {
      while (end < text.size() && table_[text[end]].word == kNo<WordId>) ++end;
      return end < text.size() && agree(word, text[end++]);
    });
  };
  const auto same_term = [&](const QuotedPhrase::Word& word, FormId form) { return word.term.has(table_[form].word); };
  const auto same_spelling = [&](const QuotedPhrase::Word& word, FormId form) {
    return lemmatizer_.term(to_nfc(state_.catalogue.forms().text(form))) == word.normal_form;
  };
  return all_words(same_term) && all_words(same_spelling) ? std::optional(Passage{begin, end}) : std::nullopt;
}

bool Matcher::title_has(const QuotedPhrase& phrase, TextPlace text) const {
  const std::string_view title = state_.catalogue.title_of(state_.catalogue.record(article_at(state_, text)).value());
  thread_local Tokenizer tokenizer;
  const auto normal_form_of = [&](const Token& token) { return lemmatizer_.term(token.in(title)); };
  return !std::ranges::search(tokenizer.split(title), phrase.words, {}, normal_form_of,
                              &QuotedPhrase::Word::normal_form)
              .empty();
}

bool Matcher::has_all(std::span<const QuotedPhrase> phrases, TextPlace text) {
  if (phrases.empty()) return true;
  const std::span<const FormId> forms = read(text);
  return std::ranges::all_of(
      phrases, [&](const QuotedPhrase& phrase) { return find(phrase, forms) || title_has(phrase, text); });
}

}  // namespace freshet
