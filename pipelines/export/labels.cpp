#include "pipelines/export/labels.hpp"

#include <algorithm>

#include "engine/query/words.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::exports {
namespace {

void add_once(std::vector<std::string>& labels, std::string label) {
  if (std::ranges::find(labels, label) == labels.end()) labels.push_back(std::move(label));
}

/// In lower case, unless that is another word, as "aids" is to "AIDS".
std::string form_label(const Lemmatizer& lemmatizer, std::string_view written, std::string_view lemma) {
  const std::string_view bare = lemmatizer.bare(written);
  std::string lower = to_lower(bare);
  return lemmatizer.lemma(lower) == lemma ? lower : std::string(bare);
}

}  // namespace

Labels word_labels(const State& state, WordId word, bool with_forms) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const std::string lemma(state.catalogue.words().text(word));
  const bool occurs = state.catalogue.word(word).count > 0;
  const bool shown_as_lemma = !lemmatizer.stems() && lemmatizer.lemma(lemma) == lemma;

  Labels labels;
  if (occurs) labels.present.push_back(display_word(state, word));
  if (shown_as_lemma) labels.former.push_back(lemma);
  if (with_forms || !shown_as_lemma) {
    for (const FormId form : state.catalogue.forms_of(word)) {
      const bool is_present = with_forms && occurs && state.catalogue.form(form).count > 0;
      add_once(is_present ? labels.present : labels.former,
               form_label(lemmatizer, state.catalogue.forms().text(form), lemma));
    }
  }
  if (occurs) std::sort(labels.present.begin() + 1, labels.present.end());
  std::erase_if(labels.former, [&](const std::string& label) { return std::ranges::count(labels.present, label) > 0; });
  return labels;
}

std::string article_key(const State& state, ArticleId article) {
  return std::string(state.catalogue.keys().text(article).substr(key_of_id({}).size()));
}

}  // namespace freshet::exports
