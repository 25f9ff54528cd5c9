#include "engine/store/analysis.hpp"

#include <algorithm>

#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"

namespace freshet {
namespace {

bool has_other_lemmas(const State& state) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const auto id_of = [&](std::string_view key) { return state.catalogue.words().find(key).value_or(kNo<WordId>); };
  bool differs = false;
  state.catalogue.forms().for_each([&](FormId form, std::string_view text) {
    if (differs) return;
    const std::string key = word_key_of(text, lemmatizer);
    differs = state.texts.form_table()[form] != class_of(text, key, id_of(key), state.settings.slots);
  });
  return differs;
}

bool has_other_title_terms(const State& state, const LiveSegment& live) {
  std::vector<std::vector<std::uint32_t>> stored(live.segment->size());
  const Table& labels = live.segment->table(SegmentTable::kLabels);
  for (std::size_t rank = 0; rank < labels.size() && labels.key(rank) < tag_label(TagId{}); ++rank) {
    for (PostingReader reader(labels.value(rank)); reader.next();) {
      stored[reader.row()].push_back(static_cast<std::uint32_t>(labels.key(rank)));
    }
  }
  const Lemmatizer lemmatizer = state.lemmatizer();
  for (std::uint32_t row = 0; row < stored.size(); ++row) {
    if (live.is_dead(row)) continue;
    const Record record = state.catalogue.record(live.segment->row(row).article).value();
    if (stored[row] != title_terms(lemmatizer, state.catalogue.title_of(record))) return true;
  }
  return false;
}

bool has_other_name_keys(const Catalogue& catalogue) {
  bool differs = false;
  catalogue.titles().for_each([&](TitleId title, std::string_view text) {
    differs = differs ||
              (catalogue.naming(title) && !std::ranges::binary_search(catalogue.titles_keyed(name_key(text)), title));
  });
  return differs;
}

}  // namespace

bool is_analysed_otherwise(const State& state) {
  return has_other_lemmas(state) || has_other_name_keys(state.catalogue) ||
         std::ranges::any_of(state.texts.segments(), std::bind_front(has_other_title_terms, std::cref(state)));
}

std::set<std::string> lemmas_of_forms(const Catalogue& catalogue, std::string_view lemma,
                                      const Lemmatizer& lemmatizer) {
  std::set<std::string> lemmas;
  if (const std::optional<WordId> word = catalogue.words().find(lemma)) {
    for (const FormId form : catalogue.forms_of(*word))
      lemmas.insert(lemmatizer.lemma(to_nfc(catalogue.forms().text(form))));
  }
  lemmas.erase("");
  return lemmas;
}

}  // namespace freshet
