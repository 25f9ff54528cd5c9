#include "engine/store/phrases.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "operators/text/tokenizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

// The gaps that join words as a space does: none at all, hyphens, a dash, and other spaces.
constexpr std::array<std::string_view, 8> kJoiners{"", "-", "\u2010", "\u2011", "\u2013", "_", "\u00A0", "  "};

// A place where a phrase may stand: the position of its first content word, or a whole text if it has none.
struct PhraseLead {
  std::uint64_t lot;
  const Segment* segment;
  std::uint32_t row;
  std::uint32_t position;
};

// Moves the readers on to the next text that all of them have.
bool next_common_row(std::span<PostingReader> readers) {
  if (!std::ranges::all_of(readers, &PostingReader::next)) return false;
  for (std::uint32_t row = readers[0].row(), agreed = 0, i = 0; agreed < readers.size(); i = (i + 1) % readers.size()) {
    while (readers[i].row() < row) {
      if (!readers[i].next()) return false;
    }
    agreed = readers[i].row() == row ? agreed + 1 : 1;
    row = readers[i].row();
  }
  return true;
}

// Keeps the starts from which the reader's word stands `offset` positions on.
void keep_followed(std::vector<std::uint32_t>& starts, PostingReader& reader, std::uint32_t offset) {
  std::size_t kept = 0;
  std::size_t next = 0;
  for (std::uint32_t left = reader.count(); left > 0 && next < starts.size(); --left) {
    const std::uint32_t position = reader.position();
    while (next < starts.size() && starts[next] + offset < position) ++next;
    if (next < starts.size() && starts[next] + offset == position) starts[kept++] = starts[next++];
  }
  starts.resize(kept);
}

// Where the phrase's content words follow each other, in the text at which its tokens' readers are.
void find_starts(const Phrase& phrase, std::span<PostingReader> readers, std::vector<std::uint32_t>& starts) {
  starts.clear();
  std::uint32_t offset = 0;
  for (std::size_t rank = 0; rank < phrase.size(); ++rank) {
    if (!phrase[rank].is_content) continue;
    if (offset == 0) {
      for (std::uint32_t left = readers[rank].count(); left > 0; --left) starts.push_back(readers[rank].position());
    } else {
      keep_followed(starts, readers[rank], offset);
    }
    ++offset;
  }
  if (offset == 0) starts.push_back(0);
}

// All that the postings cannot rule out, text by text.
std::vector<PhraseLead> leads_to(const Texts& texts, const Phrase& phrase,
                                 const std::function<bool(ArticleId)>& within) {
  std::vector<PhraseLead> leads;
  std::vector<std::uint32_t> starts;
  for (const LiveSegment& live : texts.segments()) {
    std::vector<PostingReader> readers;
    for (const PhraseToken token : phrase) {
      if (const auto reader = live.segment->postings(token.word)) readers.push_back(*reader);
    }
    while (readers.size() == phrase.size() && next_common_row(readers)) {
      const std::uint32_t row = readers[0].row();
      const TextRow& text = live.segment->row(row);
      if (live.is_dead(row) || (within && !within(text.article))) continue;
      find_starts(phrase, readers, starts);
      for (const std::uint32_t start : starts) leads.push_back({lot_of(text, start), live.segment.get(), row, start});
    }
  }
  return leads;
}

// Reads the text at one lead after another.
class LeadFollower {
 public:
  LeadFollower(const State& state, const Phrase& phrase, std::size_t reach)
      : reader_(state), phrase_(phrase), reach_(static_cast<std::uint32_t>(reach + kMaxPhraseTokens)) {}

  /// Returns how many occurrences it visited.
  std::size_t follow(const PhraseLead& lead, const PhraseVisitor& visit) {
    const bool is_placed = content_words(phrase_) > 0;
    const auto [lot, segment, row, position] = lead;
    const Excerpt excerpt = is_placed ? segment->excerpt(row, position - std::min(position, reach_), position + reach_)
                                      : segment->whole(row);
    const std::span<const FormId> forms = decode_(excerpt.forms);
    forms_read_ += forms.size();
    std::size_t found = 0;
    const auto report = [&, &text = segment->row(row)](std::span<const FormId> match) {
      if (match.empty()) return;
      visit({text.article, text.id, forms, static_cast<std::size_t>(match.data() - forms.data())}, match.size());
      ++found;
    };
    if (is_placed) report(reader_.match(phrase_, excerpt, forms, position));
    for (std::size_t at = 0; !is_placed && at < forms.size(); ++at) report(reader_.match(phrase_, 0, forms, at));
    return found;
  }

  std::size_t forms_read() const { return forms_read_; }

 private:
  PhraseReader reader_;
  const Phrase& phrase_;
  std::uint32_t reach_;
  FormDecoder decode_;
  std::size_t forms_read_ = 0;
};

}  // namespace

bool joins_words(std::string_view gap) { return std::ranges::count(kJoiners, gap) > 0; }

Phrase parse_phrase(std::string_view text, const TokenFinder& find) {
  constexpr std::size_t kMaxBytes = 1024;
  if (text.size() > kMaxBytes) return {};
  thread_local Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(text);
  if (tokens.size() > kMaxPhraseTokens) return {};
  Phrase phrase;
  std::size_t end = tokens.empty() ? 0 : tokens[0].start;
  for (const Token& written : tokens) {
    const std::string_view gap = text.substr(end, written.start - end);
    std::optional<PhraseToken> token = find(written.in(text));
    if (!token || gap.find('\n') != std::string_view::npos) return {};
    token->after_punctuation = !is_blank(gap) && !joins_words(gap);
    phrase.push_back(*token);
    end = written.start + written.length;
  }
  return phrase;
}

std::string lemma_of(const Catalogue& catalogue, const Phrase& phrase) {
  std::string key;
  for (const PhraseToken token : phrase) {
    if (!key.empty()) key += ' ';
    key += catalogue.words().text(token.word).substr(token.is_content ? 0 : sizeof kMinorMark);
  }
  return key;
}

std::vector<Term> terms_in(const Phrase& phrase) {
  std::vector<Term> terms;
  for (const PhraseToken token : phrase) {
    if (!token.is_content) continue;
    const auto term = std::ranges::find(terms, token.word, &Term::word);
    if (term == terms.end()) {
      terms.push_back({token.word, 1});
    } else {
      ++term->count;
    }
  }
  return terms;
}

float stickiness(const State& state, const Phrase& phrase, std::uint64_t occurrences) {
  std::vector<std::uint64_t> counts;
  for (const PhraseToken token : phrase) {
    if (token.is_content) counts.push_back(state.catalogue.word(token.word).count);
  }
  return stickiness(occurrences, counts, state.totals.tokens);
}

PhraseReader::PhraseReader(const State& state) : table_(&form_table(state)) {
  for (const std::string_view gap : kJoiners) {
    if (const auto form = state.catalogue.forms().find(gap_form(gap, /*breaks=*/false))) joiners_.push_back(*form);
  }
}

std::span<const FormId> PhraseReader::match(const Phrase& phrase, std::size_t rank, std::span<const FormId> forms,
                                            std::size_t at) const {
  const auto word_at = [&](std::size_t place) { return (*table_)[forms[place]].word; };
  // Moves to the next token in one direction, over any gap that `later` allows. Below zero, the place wraps around.
  const auto step = [&](std::size_t& place, std::size_t direction, PhraseToken later) {
    for (place += direction; place < forms.size() && word_at(place) == kNo<WordId>; place += direction) {
      if (!later.after_punctuation && std::ranges::count(joiners_, forms[place]) == 0) return false;
    }
    return place < forms.size();
  };
  if (word_at(at) != phrase[rank].word) return {};
  std::size_t first = at;
  for (std::size_t i = rank; i > 0; --i) {
    if (!step(first, ~std::size_t{0}, phrase[i]) || word_at(first) != phrase[i - 1].word) return {};
  }
  std::size_t last = at;
  for (std::size_t i = rank + 1; i < phrase.size(); ++i) {
    if (!step(last, 1, phrase[i]) || word_at(last) != phrase[i].word) return {};
  }
  return forms.subspan(first, last + 1 - first);
}

std::span<const FormId> PhraseReader::match(const Phrase& phrase, const Excerpt& excerpt, std::span<const FormId> forms,
                                            std::uint32_t position) const {
  std::size_t end = 0;
  for (std::uint32_t next = excerpt.position; next <= position; ++end) next += (*table_)[forms[end]].context.words();
  const auto rank = std::ranges::find(phrase, true, &PhraseToken::is_content) - phrase.begin();
  return match(phrase, static_cast<std::size_t>(rank), forms, end - 1);
}

std::uint64_t sample_phrase(const State& state, const Phrase& phrase, std::size_t limit, std::size_t reach,
                            const PhraseVisitor& visit, const std::function<bool(ArticleId)>& within) {
  // Each takes a few milliseconds.
  constexpr std::size_t kMostLeads = 4096;
  constexpr std::size_t kMostForms = 600'000;
  // So that the sample of a phrase of stop words is not that of a few long texts.
  constexpr std::size_t kMostVisitsPerLead = 16;

  std::vector<PhraseLead> leads = leads_to(state.texts, phrase, within);
  const std::span<PhraseLead> drawn = std::span(leads).first(std::min(kMostLeads, leads.size()));
  std::ranges::nth_element(leads, leads.begin() + std::ssize(drawn), {}, &PhraseLead::lot);
  std::ranges::sort(drawn, {}, &PhraseLead::lot);

  LeadFollower follower(state, phrase, reach);
  std::size_t followed = 0;
  std::size_t found = 0;
  for (std::size_t visited = 0; followed < drawn.size() && visited < limit && follower.forms_read() < kMostForms;) {
    const std::size_t most = std::min(limit, visited + kMostVisitsPerLead);
    found += follower.follow(drawn[followed++], [&](const Occurrence& occurrence, std::size_t length) {
      if (visited == most) return;
      visit(occurrence, length);
      ++visited;
    });
  }
  return followed == 0 ? 0 : found * leads.size() / followed;
}

WordEntry count_phrase(const State& state, const Phrase& phrase) {
  LeadFollower follower(state, phrase, 0);
  WordEntry entry;
  ArticleId last = kNo<ArticleId>;
  const PhraseVisitor count = [&](const Occurrence& occurrence, std::size_t) {
    ++entry.count;
    if (std::exchange(last, occurrence.article) != occurrence.article) ++entry.articles;
  };
  for (const PhraseLead& lead : leads_to(state.texts, phrase, {})) follower.follow(lead, count);
  return entry;
}

}  // namespace freshet
