#include "pipelines/export/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "engine/query/articles.hpp"
#include "engine/query/words.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/export/vector_writer.hpp"

namespace freshet::exports {
namespace {

void add_once(std::vector<std::string>& labels, std::string label) {
  if (std::ranges::find(labels, label) == labels.end()) labels.push_back(std::move(label));
}

/// In lower case, unless that is another word, as "aids" is to "AIDS".
std::string form_label(const Lemmatizer& lemmatizer, std::string_view written, std::string_view lemma) {
  const std::string_view bare = lemmatizer.bare(written);
  std::string lower = lemmatizer.orthography().lower(bare);
  return lemmatizer.lemma(lower) == lemma ? lower : to_nfc(bare);
}

/// The id, or the title where there is none: what stays the same for as long as the record does.
ArticleName key_of(const State& state, ArticleId article) {
  const std::string_view key = state.catalogue.keys().text(article);
  const std::string text(key.substr(key_of_id({}).size()));
  return key.starts_with(key_of_id({})) ? ArticleName::id(text) : ArticleName::title(text);
}

/// Empty if the article has none, or if that leads to another.
std::string_view own_title(const State& state, ArticleId article) {
  const Record record = state.catalogue.record(article).value();
  const bool is_own = record.title != kNo<TitleId> && state.links().resolve(record.title) == article;
  return is_own ? state.catalogue.title_of(record) : "";
}

/// Puts first the live row that has the best right to the label that they share.
void order_by_claim(const State& state, std::span<ArticleRow*> namesakes, bool by_title) {
  std::ranges::sort(namesakes, {}, [&](const ArticleRow* row) {
    const ArticleName key = key_of(state, row->article);
    const bool is_named_so = by_title ? !own_title(state, row->article).empty() : key.text == row->label;
    return std::tuple(row->gone, !is_named_so, key.kind != ArticleName::Kind::kId, key.text);
  });
}

}  // namespace

std::vector<WordId> vocabulary(const State& state, std::span<const std::string> blocked) {
  std::set<std::optional<WordId>> left_out;
  for (const std::string& word : blocked) left_out.insert(find_word(state, word));

  const Dictionary<WordId> lemmas = state.catalogue.words();
  std::vector<std::tuple<std::int64_t, std::string_view, WordId>> ranked;
  state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    if (entry.count < state.settings.min_count || left_out.contains(word)) return;
    ranked.emplace_back(-static_cast<std::int64_t>(entry.count), lemmas.text(word), word);
  });
  std::ranges::sort(ranked);

  std::vector<WordId> words;
  for (const auto& entry : ranked) words.push_back(std::get<WordId>(entry));
  return words;
}

Labels word_labels(const State& state, WordId word, bool with_forms) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const std::string lemma(state.catalogue.words().text(word));
  const bool occurs = state.catalogue.word(word).count > 0;
  const bool shown_as_lemma = !lemmatizer.stems() && lemmatizer.lemma(lemma) == lemma;

  Labels labels;
  if (occurs) labels.present.push_back(display_word(state, word));
  if (shown_as_lemma) labels.former.push_back(lemma);
  for (const FormId form : state.catalogue.forms_of(word)) {
    std::string label = form_label(lemmatizer, state.catalogue.forms().text(form), lemma);
    // A form that folding changes, such as "straße", may have been shown in the lemma's place.
    if (!with_forms && shown_as_lemma && lemmatizer.orthography().normal_form(label) == label) continue;
    const bool is_present = with_forms && occurs && state.catalogue.form(form).count > 0;
    add_once(is_present ? labels.present : labels.former, std::move(label));
  }
  if (occurs) std::sort(labels.present.begin() + 1, labels.present.end());
  std::erase_if(labels.former, [&](const std::string& label) { return std::ranges::count(labels.present, label) > 0; });
  return labels;
}

std::vector<std::string> label_articles(const State& state, std::span<ArticleRow> rows, bool by_title,
                                        VectorFormat format) {
  std::map<std::string, std::vector<ArticleRow*>> by_label;
  for (ArticleRow& row : rows) {
    if (by_title) row.label = state.catalogue.title_of(state.catalogue.record(row.article).value());
    if (row.label.empty()) row.label = key_of(state, row.article).text;
    row.label = vectors::written_label(std::move(row.label), format);
    by_label[row.label].push_back(&row);
  }
  std::vector<std::string> former;
  for (auto& [label, namesakes] : by_label) {
    if (namesakes.size() == 1) continue;
    order_by_claim(state, namesakes, by_title);
    const bool changed = std::ranges::any_of(namesakes, &ArticleRow::changed);
    for (ArticleRow* row : namesakes) {
      std::string marked = marked_key(state, row->article);
      while (by_label.contains(marked)) marked += '%';
      if (changed) former.push_back(marked);
      if (row != namesakes.front()) row->label = std::move(marked);
      row->changed = changed;
    }
  }
  return former;
}

std::string marked_key(const State& state, ArticleId article) {
  const ArticleName key = key_of(state, article);
  std::string marked(key.kind == ArticleName::Kind::kId ? kIdMark : "title:");
  for (const unsigned char c : key.text) {
    marked += c <= ' ' || c == '%' ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
  }
  return marked;
}

std::string unescaped_id(std::string_view escaped) {
  std::string id;
  while (!escaped.empty()) {
    const bool may_escape = escaped.size() >= 3 && escaped.front() == '%';
    const auto byte = may_escape ? to_number<unsigned char>(escaped.substr(1, 2), 16) : std::nullopt;
    id += byte ? static_cast<char>(*byte) : escaped.front();
    escaped.remove_prefix(byte ? 3 : 1);
  }
  return id;
}

std::string graph_label(const State& state, ArticleId article) {
  if (const std::string_view title = own_title(state, article); !title.empty()) return std::string(title);
  const auto [kind, id] = key_of(state, article);
  const bool survives = kind == ArticleName::Kind::kId && !id.ends_with(' ') && id.find_first_of("\t\r\n") == kNowhere;
  const bool misleads = unescaped_id(id) != id && find_record(state, ArticleName::id(unescaped_id(id)));
  return survives && !misleads ? std::string(kIdMark) + id : marked_key(state, article);
}

}  // namespace freshet::exports
