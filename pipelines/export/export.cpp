#include "freshet/export.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <set>

#include "engine/phrases/entries.hpp"
#include "engine/phrases/phrase_encoder.hpp"
#include "engine/similarity/word_model.hpp"
#include "pipelines/export/labels.hpp"
#include "pipelines/export/texts.hpp"
#include "pipelines/export/vector_file.hpp"

namespace freshet::exports {
namespace {

/// Far more neighbours than any word has synonyms.
constexpr std::size_t kMaxNearest = 100;

/// The rows of a file of vectors, whose header needs their number before any is written.
struct Contents {
  struct Row {
    std::string label;
    std::uint32_t id;
  };

  std::vector<Row> rows;
  std::vector<std::string> removed;
  std::size_t dimensions = 0;
  bool full = true;  ///< Otherwise it has only what has changed since an earlier export.
  std::function<std::vector<float>(std::uint32_t id)> vector_of;
};

void check(ExportKind kind, const ExportOptions& options, std::uint64_t epoch) {
  if (options.after > epoch) {
    throw UsageError(fmt::format("`after` {} is past the store's epoch, {}", *options.after, epoch));
  }
  if (!is_stored(options.word_space) &&
      (kind == ExportKind::kSynonyms || (kind == ExportKind::kWords && options.after))) {
    throw UsageError("`after` and synonyms need stored vectors: the space retrofit or dense");
  }
  if (kind == ExportKind::kArticles && options.article_space == ArticleSpace::kTfidf) {
    throw UsageError("tfidf is sparse; export the space graph or dense, or the tokens");
  }
  if (kind == ExportKind::kWords && options.phrases && (options.after || !is_stored(options.word_space))) {
    throw UsageError("`phrases` needs the space retrofit or dense, and a whole export without `after`");
  }
  if (options.titles && options.after) throw UsageError("`after` needs labels that last, which titles do not");
  const bool has_min_score = options.min_score != ExportOptions().min_score;
  if (has_min_score && !(options.min_score >= -1 && options.min_score <= 1)) {
    throw UsageError("`min_score` is a cosine, from -1 to 1");
  }
  if (options.nearest == 0 || options.nearest > kMaxNearest) {
    throw UsageError(fmt::format("-n is from 1 to {}", kMaxNearest));
  }
}

Contents read_from(const VectorSpace& space, std::size_t dimensions) {
  return {.dimensions = dimensions,
          .vector_of = [=](std::uint32_t id) { return space.find(id).value().floats(dimensions); }};
}

void for_each_gone(const VectorSpace& space, std::optional<Epoch> after,
                   const std::function<void(std::uint32_t)>& visit) {
  if (!after) return;
  space.for_each_removed([&](std::uint32_t id, Epoch when) {
    if (when > *after && !space.find(id)) visit(id);
  });
}

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// Adds rows for the phrase entries, the most frequent first, with ids after the words'. Where a name gets a row, the
/// rows of its word get the vector of that word in lower case.
void add_phrases(const Reader& reader, const ExportOptions& options, Contents& contents) {
  std::vector<PhraseEntry> all = offered_entries(reader);
  std::ranges::stable_sort(all, std::greater(), [](const PhraseEntry& entry) { return entry.facts.count; });

  const std::uint32_t first_id = reader.vocabulary.id_bound();
  std::set<std::string> labels;
  for (const Contents::Row& row : contents.rows) labels.insert(row.label);
  std::map<std::uint32_t, std::uint32_t> common_words;
  for (const PhraseEntry& entry : all) {
    if (entry.facts.kind == PhraseEntry::Kind::kCommonWord) {
      common_words[raw(entry.phrase[0].word)] = first_id + entry.id;
    } else if (labels.insert(vectors::written_label(entry.text, VectorFormat::kText)).second) {
      contents.rows.push_back({entry.text, first_id + entry.id});
    }
  }
  contents.vector_of = [=, &reader, space = options.word_space,
                        of_word = std::move(contents.vector_of)](std::uint32_t id) {
    if (const auto common = common_words.find(id); common != common_words.end()) id = common->second;
    return id < first_id ? of_word(id) : PhraseEncoder(reader, space).of_entry(reader.phrases[id - first_id]);
  };
}

Contents word_contents(const Reader& reader, const ExportOptions& options, std::optional<Epoch> after) {
  std::vector<WordId> words = vocabulary(reader);
  Contents contents;
  if (is_stored(options.word_space)) {
    const VectorSpace space = reader.vectors.words(options.word_space);
    contents = read_from(space, reader.settings.dimensions);
    std::erase_if(words, [&](WordId word) {
      const std::optional<StoredVector> vector = space.find(raw(word));
      return !vector || (after && vector->header.epoch <= *after);
    });
    for_each_gone(space, after, [&](std::uint32_t id) {
      const Labels labels = word_labels(reader, WordId{id}, options.forms);
      append(contents.removed, labels.present);
      append(contents.removed, labels.former);
    });
  } else {
    const std::shared_ptr<const WordModel> model = word_model(reader, options.word_space, /*exact=*/true);
    contents.vector_of = [model](std::uint32_t id) { return model->published(model->vector({{Term{WordId{id}, 1}}})); };
    contents.dimensions = words.empty() ? reader.settings.dimensions : contents.vector_of(raw(words.front())).size();
  }
  constexpr std::size_t kWordsPerTask = 1024;
  std::vector<Labels> labels(words.size());
  reader.for_each(words.size(), kWordsPerTask, [&](std::size_t i) {
    labels[i] = after || options.forms ? word_labels(reader, words[i], options.forms)
                                       : Labels{{reader.vocabulary.display(words[i])}};
  });
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::string& label : labels[i].present) contents.rows.push_back({std::move(label), raw(words[i])});
    if (after) append(contents.removed, labels[i].former);
  }
  if (options.phrases) add_phrases(reader, options, contents);
  return contents;
}

Contents article_contents(const Reader& reader, const ExportOptions& options, std::optional<Epoch> after,
                          VectorFormat format) {
  const VectorSpace space = reader.vectors.articles(options.article_space);
  std::vector<ArticleRow> rows;
  space.for_each([&](std::uint32_t id, const StoredVector& vector) {
    rows.push_back({.article = ArticleId{id}, .changed = !after || vector.header.epoch > *after});
  });
  for_each_gone(space, after, [&](std::uint32_t id) { rows.push_back({.article = ArticleId{id}, .gone = true}); });

  const std::vector<std::string> former = label_articles(reader, rows, options.titles, format);
  std::set<std::string> unused(former.begin(), former.end());
  Contents contents = read_from(space, reader.settings.dimensions);
  for (ArticleRow& row : rows) {
    if (!row.changed) continue;
    unused.erase(row.label);
    if (row.gone) {
      contents.removed.push_back(std::move(row.label));
    } else {
      contents.rows.push_back({std::move(row.label), raw(row.article)});
    }
  }
  if (after) contents.removed.insert(contents.removed.end(), unused.begin(), unused.end());
  return contents;
}

Contents contents_of(const Reader& reader, ExportKind kind, const ExportOptions& options, VectorFormat format) {
  std::optional<Epoch> after;
  if (options.after >= raw(reader.vectors.changes_known_since())) after = Epoch{*options.after};
  Contents contents = kind == ExportKind::kWords ? word_contents(reader, options, after)
                                                 : article_contents(reader, options, after, format);
  contents.full = !after;
  return contents;
}

void warn_if_huge(const Contents& contents, VectorFormat format, const ExportOptions& options) {
  constexpr double kGigabyte = 1e9;
  constexpr double kBytesPerDecimal = 9;  // " 0.123456"
  const bool is_text = format == VectorFormat::kText || format == VectorFormat::kGlove;
  const std::size_t rows = contents.rows.size() + contents.removed.size();
  const double gigabytes =
      static_cast<double>(rows * contents.dimensions) * (is_text ? kBytesPerDecimal : sizeof(float)) / kGigabyte;
  if (gigabytes < 1 || !options.on_warning) return;
  options.on_warning(fmt::format("this export will take about {:.1f} GB: {} rows of {} numbers", gigabytes, rows,
                                 contents.dimensions));
}

/// Removals come first, so that a reader who applies the rows in order keeps a label that has changed hands.
ExportReport write_contents(const Contents& contents, const std::string& path, VectorFormat format,
                            const ExportOptions& options) {
  warn_if_huge(contents, format, options);
  const ExportReport report{contents.rows.size() + contents.removed.size(), contents.removed.size(), contents.full};
  const auto row_at = [&](std::size_t place) -> vectors::LabelledVector {
    if (options.on_progress) options.on_progress(place + 1, report.rows);
    if (place < report.removed) return {contents.removed[place], std::vector<float>(contents.dimensions)};
    const Contents::Row& row = contents.rows[place - report.removed];
    return {row.label, contents.vector_of(row.id)};
  };
  vectors::write_vectors(path, format, report.rows, contents.dimensions, row_at);
  return report;
}

KeyedVectors in_memory(const Snapshot& snapshot, ExportKind kind, const ExportOptions& options) {
  check(kind, options, snapshot.epoch());
  const Reader reader(snapshot, options.blocked);
  Contents contents = contents_of(reader, kind, options, VectorFormat::kNpy);
  KeyedVectors table{.words = std::move(contents.removed), .dimensions = contents.dimensions};
  const std::size_t rows = table.words.size() + contents.rows.size();
  table.values.resize(rows * table.dimensions);
  for (auto& [label, id] : contents.rows) {
    std::ranges::copy(contents.vector_of(id), table.row(table.words.size()).begin());
    table.words.push_back(std::move(label));
    if (options.on_progress) options.on_progress(table.words.size(), rows);
  }
  return table;
}

ExportReport write_lines(const Reader& reader, ExportKind kind, const std::string& path, const ExportOptions& options) {
  const auto write = kind == ExportKind::kTokens  ? write_tokens
                     : kind == ExportKind::kGraph ? write_graph
                                                  : write_synonyms;
  vectors::OutputFile file(path);
  const std::size_t lines = write(reader, file, options);
  file.commit();
  return {.rows = lines};
}

}  // namespace
}  // namespace freshet::exports

namespace freshet {

ExportReport export_file(const Snapshot& snapshot, ExportKind kind, const std::string& path,
                         const ExportOptions& options) {
  exports::check(kind, options, snapshot.epoch());
  const Reader reader(snapshot, options.blocked);
  if (kind != ExportKind::kWords && kind != ExportKind::kArticles)
    return exports::write_lines(reader, kind, path, options);
  const VectorFormat format = options.format.value_or(vectors::format_of(path, VectorFormat::kText));
  return exports::write_contents(exports::contents_of(reader, kind, options, format), path, format, options);
}

KeyedVectors export_words(const Snapshot& snapshot, const ExportOptions& options) {
  return exports::in_memory(snapshot, ExportKind::kWords, options);
}

KeyedVectors export_articles(const Snapshot& snapshot, const ExportOptions& options) {
  return exports::in_memory(snapshot, ExportKind::kArticles, options);
}

}  // namespace freshet
