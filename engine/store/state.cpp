#include "engine/store/state.hpp"

#include "engine/store/fingerprint.hpp"

namespace freshet {

void Totals::add(const Record& record) {
  articles += record.is_article() ? 1 : 0;
  redirects += record.kind == RecordKind::kRedirect ? 1 : 0;
  tokens += record.tokens;
  words_only += record.words_only ? 1 : 0;
  content += record.content;
}

void Totals::remove(const Record& record) {
  articles -= record.is_article() ? 1 : 0;
  redirects -= record.kind == RecordKind::kRedirect ? 1 : 0;
  tokens -= record.tokens;
  words_only -= record.words_only ? 1 : 0;
  content -= record.content;
}

Digest State::fingerprint() const {
  Digest sum = totals.content;
  sum += settings.digest();
  for (const std::string& lemma : removed_words) sum += removed_word_digest(lemma);
  return sum;
}

std::vector<SharedFile> State::files() const {
  std::vector<SharedFile> all{language};
  for (const AttachedLexicon& lexicon : lexicons) all.push_back(lexicon.file);
  for (const SharedLayer& layer : catalogue.layers()) all.push_back(layer->file);
  for (const LiveSegment& live : texts.segments()) all.push_back(live.segment->file());
  for (const SharedLayer& layer : views.layers()) all.push_back(layer->file);
  return all;
}

}  // namespace freshet
