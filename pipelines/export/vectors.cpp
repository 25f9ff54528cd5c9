#include "pipelines/export/vectors.hpp"

#include <functional>
#include <vector>

#include "engine/query/word_model.hpp"
#include "pipelines/export/labels.hpp"
#include "pipelines/export/vector_writer.hpp"
#include "pipelines/export/vocabulary.hpp"

namespace freshet::exports {
namespace {

/// The rows of a file, whose header needs their number before any is written.
struct Plan {
  struct Row {
    std::string label;
    std::uint32_t id;
  };

  std::vector<Row> rows;
  std::vector<std::string> removed;
};

/// Removals come first, so that a reader who applies the rows in order keeps a label that has changed hands.
RowCounts write(const Plan& plan, const VectorExport& to, std::size_t dimensions,
                const std::function<std::vector<float>(std::uint32_t id)>& vector_of) {
  const RowCounts counts{.rows = plan.rows.size() + plan.removed.size(), .removed = plan.removed.size()};
  vectors::write_vectors(to.path, to.format, counts.rows, dimensions,
                         [&](std::size_t place) -> vectors::LabelledVector {
                           if (place < counts.removed) return {plan.removed[place], std::vector<float>(dimensions)};
                           const Plan::Row& row = plan.rows[place - counts.removed];
                           return {row.label, vector_of(row.id)};
                         });
  return counts;
}

RowCounts write_stored(const State& state, const Plan& plan, const VectorExport& to, const VectorSpace& space) {
  const std::size_t dimensions = state.settings.dimensions;
  return write(plan, to, dimensions, [&](std::uint32_t id) { return space.find(id).value().floats(dimensions); });
}

bool is_wanted(const StoredVector& vector, const VectorExport& to) {
  return !to.after || vector.header.epoch > *to.after;
}

void for_each_gone(const VectorSpace& space, const VectorExport& to, const std::function<void(std::uint32_t)>& visit) {
  if (!to.after) return;
  space.for_each_removed([&](std::uint32_t id, Epoch when) {
    if (when > *to.after && !space.find(id)) visit(id);
  });
}

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

Plan plan_words(const State& state, std::span<const WordId> words, const VectorExport& to, bool with_forms) {
  Plan plan;
  for (const WordId word : words) {
    Labels labels = word_labels(state, word, with_forms);
    for (std::string& label : labels.present) plan.rows.push_back({std::move(label), raw(word)});
    if (to.after) append(plan.removed, labels.former);
  }
  return plan;
}

}  // namespace

RowCounts write_words(const State& state, const VectorExport& to, WordSpace space, bool with_forms,
                      std::span<const std::string> blocked) {
  std::vector<WordId> words = vocabulary(state, blocked);
  if (space != WordSpace::kRetrofit && space != WordSpace::kDense) {
    const auto model = word_model(state, space);
    const auto vector_of = [&](std::uint32_t id) { return model->vector({{Term{WordId{id}, 1}}}); };
    const std::size_t dimensions = words.empty() ? state.settings.dimensions : vector_of(raw(words.front())).size();
    return write(plan_words(state, words, to, with_forms), to, dimensions, vector_of);
  }

  const VectorSpace stored = state.views.words(space);
  std::erase_if(words, [&](WordId word) {
    const std::optional<StoredVector> vector = stored.find(raw(word));
    return !vector || !is_wanted(*vector, to);
  });
  Plan plan = plan_words(state, words, to, with_forms);
  for_each_gone(stored, to, [&](std::uint32_t id) {
    const Labels labels = word_labels(state, WordId{id}, with_forms);
    append(plan.removed, labels.present);
    append(plan.removed, labels.former);
  });
  return write_stored(state, plan, to, stored);
}

RowCounts write_articles(const State& state, const VectorExport& to, ArticleSpace space, bool by_title) {
  const VectorSpace stored = state.views.articles(space);
  Plan plan;
  stored.for_each([&](std::uint32_t id, const StoredVector& vector) {
    if (!is_wanted(vector, to)) return;
    const ArticleId article{id};
    const std::string_view title = by_title ? state.catalogue.title_of(state.catalogue.record(article).value()) : "";
    plan.rows.push_back({title.empty() ? article_key(state, article) : std::string(title), id});
  });
  for_each_gone(stored, to, [&](std::uint32_t id) { plan.removed.push_back(article_key(state, ArticleId{id})); });
  return write_stored(state, plan, to, stored);
}

}  // namespace freshet::exports
