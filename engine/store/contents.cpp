#include "engine/store/contents.hpp"

#include "engine/store/analysis.hpp"
#include "engine/store/counts.hpp"

namespace freshet {
namespace {

bool has_unused_forms(const Catalogue& catalogue) {
  bool found = false;
  catalogue.table(CatalogueTable::kForms).scan([&](Key, Bytes count) { found |= get_counts<1>(count)[0] == 0; });
  return found;
}

bool has_unused_names(const Catalogue& catalogue) {
  std::vector<bool> keys(catalogue.keys().size());
  std::vector<bool> titles(catalogue.titles().size());
  std::vector<bool> tags(catalogue.tags().size());
  catalogue.for_each_record([&](ArticleId id, const Record& record) {
    keys[raw(id)] = true;
    for (const TitleId title : {record.title, record.redirect}) {
      if (title != kNo<TitleId>) titles[raw(title)] = true;
    }
    for (const TitleId link : catalogue.links(id)) titles[raw(link)] = true;
    for (const TitleId alias : catalogue.aliases(id)) titles[raw(alias)] = true;
    for (const TagId tag : catalogue.tags_of(id)) tags[raw(tag)] = true;
  });
  const auto has_unused = [](const std::vector<bool>& used) { return std::ranges::count(used, false) > 0; };
  return has_unused(keys) || has_unused(titles) || has_unused(tags);
}

}  // namespace

Settings StoreContents::settings() const {
  Settings settings = state_->settings;
  settings.compiled_language = Digester().add(language()).digest();
  return settings;
}

Bytes StoreContents::language() const { return state_->language->section(0).all(); }

CompiledLexicon StoreContents::lexicon(const AttachedLexicon& attached) const {
  const Bytes graph = attached.file->section(0).all();
  const Bytes senses = attached.file->section(1).all();
  return {attached.name, {graph.begin(), graph.end()}, {senses.begin(), senses.end()}};
}

RemovedWords StoreContents::removed_words() const {
  RemovedWords removed;
  for (const std::string& stored : state_->removed_words) {
    // Another system's stemmer may have written it.
    const std::set<std::string> lemmas = lemmas_of_forms(state_->catalogue, stored, state_->lemmatizer());
    if (lemmas.empty()) removed.insert(stored);
    removed.insert(lemmas.begin(), lemmas.end());
  }
  return removed;
}

std::string StoreContents::text(TextId id) const { return state_->texts.written(state_->texts.forms(id)); }

Basis StoreContents::basis() const {
  const auto [slot_scales, components] = state_->views.basis();
  return {{slot_scales.begin(), slot_scales.end()}, OwnedByteMatrix(components)};
}

bool has_leftovers(const State& state) {
  const Catalogue& catalogue = state.catalogue;
  return std::ranges::any_of(state.texts.segments(), [](const LiveSegment& live) { return live.dead_weight > 0; }) ||
         catalogue.table(CatalogueTable::kRecords).size_bound() > catalogue.keys().size() ||
         has_unused_forms(catalogue) || has_unused_names(catalogue);
}

}  // namespace freshet
