#include "engine/search/passages.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "operators/passage_picker.hpp"
#include "operators/text/scanning.hpp"
#include "operators/title_terms.hpp"

namespace freshet {
namespace {

// Whether the second hit follows the first with at most two stop words or marks between, as in "angle of attack".
bool are_adjacent(Hit first, Hit second) { return second.place - first.place <= 3; }

// Leaves out the stop words and letters that do not stand beside their neighbour in the query.
std::vector<Hit> telling_hits(const ParsedQuery& query, std::span<const Hit> hits) {
  const auto are_pair = [&](std::size_t first) {
    return first + 1 < hits.size() && are_adjacent(hits[first], hits[first + 1]) &&
           std::ranges::binary_search(query.pairs, TermPair(hits[first].term, hits[first + 1].term));
  };
  std::vector<Hit> kept;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (!query.terms[hits[i].term].is_stop_word || are_pair(i) || (i > 0 && are_pair(i - 1))) kept.push_back(hits[i]);
  }
  return kept.empty() ? std::vector(hits.begin(), hits.end()) : kept;
}

// A word of the title tells little of where in the article the answer is.
constexpr float kTitleWordShare = 0.3F;
// And so does one that is all over it. Its weight falls by this power of its count.
constexpr float kSpreadPower = 0.15F;

// How many runs of marks stand between spaces, as a dash may.
std::uint32_t loose_marks(std::string_view gap) {
  std::uint32_t runs = 0;
  for (std::size_t at = kSpaces.find(gap); (at = kSpaces.find(gap, kSpaces.skip(gap, at))) < gap.size();) ++runs;
  return runs;
}

TextOutline outline_of(const Reader& reader, std::span<const FormId> text) {
  const FormTable& table = reader.corpus.form_table();
  // The few gaps that a text keeps repeating are read once.
  std::array<std::pair<FormId, std::uint32_t>, 64> known;
  known.fill({kNo<FormId>, 0});
  TextOutline outline;
  outline.words.reserve(text.size());
  std::uint32_t count = 0;
  bool starts_sentence = true;
  for (std::uint32_t place = 0; place < text.size(); ++place) {
    const FormId form = text[place];
    if (const FormClass found = table[form]; found.word == kNo<WordId>) {
      auto& gap = known[raw(form) % known.size()];
      if (gap.first != form) gap = {form, loose_marks(reader.vocabulary.text(form))};
      count += gap.second;
      starts_sentence |= found.kind() == FormKind::kBreak;
      continue;
    }
    if (std::exchange(starts_sentence, false))
      outline.sentences.push_back(static_cast<std::uint32_t>(outline.words.size()));
    outline.words.push_back({place, ++count});
  }
  return outline;
}

// The punctuation that clings to a passage's first or last word, such as a bracket or a full stop.
std::string_view opening_marks(std::string_view gap) { return gap.substr(gap.find_last_of(" \t\r\n") + 1); }
std::string_view closing_marks(std::string_view gap) { return gap.substr(0, kSpaces.find(gap)); }

// For now its `start` is where its first word is in its own text.
SearchPassage written_passage(const Vocabulary& vocabulary, std::span<const FormId> text, Passage passage,
                              std::span<const Hit> hits) {
  const auto gap_at = [&](std::size_t place) {
    const std::string_view form = place < text.size() ? vocabulary.text(text[place]) : std::string_view();
    return !form.empty() && is_gap_form(form) ? form.substr(1) : std::string_view();
  };
  SearchPassage written;
  // Without a space in it, a gap belongs as much to the word before.
  if (passage.begin == 1 ||
      (passage.begin > 1 && closing_marks(gap_at(passage.begin - 1)) != gap_at(passage.begin - 1))) {
    written.text = opening_marks(gap_at(passage.begin - 1));
  }
  written.start = written.text.size();
  bool after_token = false;
  for (std::uint32_t place = passage.begin; place < passage.end; ++place) {
    const std::string_view form = vocabulary.text(text[place]);
    const bool is_token = !is_gap_form(form);
    if (is_token && after_token) written.text += ' ';
    if (std::ranges::binary_search(hits, place, {}, &Hit::place)) {
      written.matches.emplace_back(written.text.size(), written.text.size() + form.size());
    }
    written.text += is_token ? form : form.substr(1);
    after_token = is_token;
  }
  written.text += closing_marks(gap_at(passage.end));
  return written;
}

// In the text's order, with their offsets.
std::vector<SearchPassage> written_passages(const Reader& reader, std::span<const FormId> text,
                                            std::vector<Passage> passages, std::span<const Hit> hits) {
  std::ranges::sort(passages, {}, &Passage::begin);
  std::vector<SearchPassage> written;
  std::size_t offset = 0;  // Of the token at `place`.
  std::uint32_t place = 0;
  for (const Passage passage : passages) {
    offset += reader.corpus.written(text.subspan(place, passage.begin + 1 - place)).size() -
              reader.vocabulary.text(text[passage.begin]).size();
    place = passage.begin;
    SearchPassage& added = written.emplace_back(written_passage(reader.vocabulary, text, passage, hits));
    added.start = offset - added.start;
    added.end = added.start + added.text.size();
  }
  return written;
}

// What each term counts in a passage, as a share of the weight of those that the article has.
std::vector<float> shares_in_article(const ParsedQuery& query, std::span<const Hit> hits,
                                     std::span<const std::uint32_t> title) {
  std::vector<float> counts(query.terms.size());
  for (const Hit hit : hits) ++counts[hit.term];
  float weight = 0;
  std::vector<float> shares;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const QueryTerm& term = query.terms[i];
    const bool is_in_title = term.is_in(title);
    if (is_in_title || counts[i] > 0) weight += term.weight;
    shares.push_back(term.weight * (is_in_title ? kTitleWordShare : 1) /
                     std::pow(std::max(counts[i], 1.F), kSpreadPower));
  }
  for (float& share : shares) share = weight > 0 ? share / weight : 0;
  return shares;
}

// The two ends of a quotation count as terms, which outweigh all others.
void add_quotation(Passage quotation, std::vector<Hit>& hits, std::vector<float>& shares) {
  constexpr float kQuotationShare = 2;
  for (const std::uint32_t place : {quotation.begin, quotation.end - 1}) {
    hits.insert(std::ranges::upper_bound(hits, place, {}, &Hit::place),
                {place, static_cast<std::uint32_t>(shares.size())});
    shares.push_back(kQuotationShare);
  }
}

}  // namespace

void add_passages(const Reader& reader, const ParsedQuery& query, Matcher& matcher, std::uint32_t text,
                  const SearchQuery& options, SearchResult& result) {
  const std::span<const FormId> forms = matcher.read(text);
  std::vector<Hit> hits = matcher.hits(forms);
  std::vector<float> shares = shares_in_article(query, hits, title_terms(reader.vocabulary.lemmatizer(), result.title));
  hits = telling_hits(query, hits);
  if (!query.phrases.empty()) {
    if (const auto quotation = matcher.find(query.phrases.front(), forms)) add_quotation(*quotation, hits, shares);
  }
  std::vector<Passage> passages = pick_passages(outline_of(reader, forms), hits, shares, options.passage_words,
                                                std::max<std::size_t>(options.passages, 1));
  if (passages.empty()) return;
  SearchPassage best = written_passage(reader.vocabulary, forms, passages.front(), hits);
  result.snippet = std::move(best.text);
  result.matches = std::move(best.matches);
  if (options.passages > 0) result.passages = written_passages(reader, forms, std::move(passages), hits);
}

}  // namespace freshet
