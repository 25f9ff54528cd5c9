#include "engine/search/matcher.hpp"

#include <algorithm>

#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

TermFinder finder_of(const ParsedQuery& query) {
  std::vector<TermFinder::Entry> entries;
  for (std::uint32_t term = 0; term < query.terms.size(); ++term) {
    for (const QueryTerm::Word word : query.terms[term].words) entries.emplace_back(word.id, term);
  }
  return TermFinder(std::move(entries));
}

}  // namespace

Matcher::Matcher(const Reader& reader, const ParsedQuery& query)
    : reader_(reader), query_(query), table_(reader.corpus.form_table()), finder_(finder_of(query)) {
  if (!query.phrases.empty() || !query.excluded_phrases.empty()) phrases_.emplace(reader);
}

std::span<const FormId> Matcher::read(std::uint32_t text) {
  reader_.check_stop();
  return decoder_(reader_.corpus.encoded(text));
}

std::vector<Hit> Matcher::hits(std::span<const FormId> text) const {
  std::vector<Hit> found;
  for (std::uint32_t place = 0; place < text.size(); ++place) {
    for (const TermFinder::Entry& entry : finder_.find(table_[text[place]].word))
      found.push_back({place, entry.second});
  }
  const std::size_t of_words = found.size();
  for (std::uint32_t term = 0; term < query_.terms.size(); ++term) {
    for (const std::vector<FormId>& run : query_.terms[term].runs) {
      for (auto at = text.begin(); (at = std::search(at, text.end(), run.begin(), run.end())) != text.end(); ++at) {
        const auto first = static_cast<std::uint32_t>(at - text.begin());
        found.push_back({first, term});
        if (run.size() > 1) found.push_back({first + static_cast<std::uint32_t>(run.size()) - 1, term});
      }
    }
  }
  if (found.size() > of_words) std::ranges::sort(found, {}, [](Hit hit) { return std::pair(hit.place, hit.term); });
  return found;
}

// Ids rule out nearly every place, and only then are spellings compared.
std::optional<Passage> Matcher::find(const QuotedPhrase& phrase, std::span<const FormId> text) const {
  reader_.check_stop();
  const Vocabulary& vocabulary = reader_.vocabulary;
  const auto same_term = [&](std::size_t rank, FormId form) { return phrase.words[rank].term.has(table_[form].word); };
  const auto same_spelling = [&](std::size_t rank, FormId form) {
    return vocabulary.lemmatizer().term(to_nfc(vocabulary.text(form))) == phrase.words[rank].normal_form;
  };
  for (std::uint32_t place = 0; place < text.size(); ++place) {
    if (phrases_->match(phrase.gaps, 0, text, place, same_term).empty()) continue;
    const auto forms = static_cast<std::uint32_t>(phrases_->match(phrase.gaps, 0, text, place, same_spelling).size());
    if (forms > 0) return Passage{place, place + forms};
  }
  return std::nullopt;
}

bool Matcher::title_has(const QuotedPhrase& phrase, std::uint32_t text) const {
  const std::string_view title = reader_.articles.title(reader_.corpus.article_of(text));
  const auto normal_form_of = [&](const Token& token) { return reader_.vocabulary.lemmatizer().term(token.in(title)); };
  return !std::ranges::search(tokens_of(title), phrase.words, {}, normal_form_of, &QuotedPhrase::Word::normal_form)
              .empty();
}

bool Matcher::fits_phrases(std::uint32_t text) {
  if (query_.phrases.empty() && query_.excluded_phrases.empty()) return true;
  const std::span<const FormId> forms = read(text);
  const auto has = [&](const QuotedPhrase& phrase) { return find(phrase, forms) || title_has(phrase, text); };
  return std::ranges::all_of(query_.phrases, has) && std::ranges::none_of(query_.excluded_phrases, has);
}

}  // namespace freshet
