#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/snapshot.hpp"
#include "freshet/vectors.hpp"

namespace freshet {

enum class ExportKind {
  kWords,     ///< Their vectors, the most frequent word first.
  kArticles,  ///< Their vectors, in order of arrival. No two have the same label.
  kGraph,     ///< A line for each article that links to others, as Writer::add_links() reads it.
  kSynonyms,  ///< A line "a, b" in Solr's format for each two terms that can replace each other.
  kTokens,    ///< A line for each article: the words that were counted.
};

/// A field that does not apply to what is exported is ignored.
struct ExportOptions {
  std::optional<VectorFormat> format;                 ///< If absent, that of the file's extension, or else kText.
  WordSpace word_space = WordSpace::kRetrofit;        ///< For synonyms and with `after`, this or kDense.
  ArticleSpace article_space = ArticleSpace::kGraph;  ///< Or kDense.
  /// Keeps to the vectors that have changed since this epoch, after a row of zeros for each label that has gone.
  std::optional<std::uint64_t> after;
  bool forms = false;                ///< Gives each inflected form of a word a row too.
  bool titles = false;               ///< Labels articles by title, and not by id. Not with `after`.
  std::vector<std::string> blocked;  ///< Words to leave out, in any form.
  /// The least cosine of two synonyms. Unless it is set, mutual neighbours need 0.7 and a lexicon's pairs none.
  double min_score = -std::numeric_limits<double>::infinity();
  std::size_t nearest = 5;  ///< The most synonyms of one term; at most 100.
  bool phrases = false;     ///< Adds listed phrases and names to the words or the synonyms.

  /// Called before anything is written, as when the file will be huge.
  std::function<void(std::string_view)> on_warning;
  /// Called as the work goes on, by one thread at a time. What it throws ends the export.
  std::function<void(std::uint64_t done, std::uint64_t total)> on_progress;
};

struct ExportReport {
  std::uint64_t rows = 0;
  std::uint64_t removed = 0;  ///< The rows of zeros among them.
  /// The file has every row: there was no `after`, or the store has since fitted a basis or erased texts.
  bool full = true;
};

/// The path "-" is standard output. A file takes its name only once it is complete and on disk. Throws UsageError for
/// options that cannot be right, and Error if it cannot write.
ExportReport export_file(const Snapshot& snapshot, ExportKind kind, const std::string& path,
                         const ExportOptions& options = {});

/// The rows that export_file() writes for kWords, in memory.
KeyedVectors export_words(const Snapshot& snapshot, const ExportOptions& options = {});
/// The same for kArticles, with labels as in kNpy.
KeyedVectors export_articles(const Snapshot& snapshot, const ExportOptions& options = {});

/// What embed() gives a text that is just one token without a vector, such as an unknown word or a number.
enum class LoneToken {
  kZeros,
  kSpelling,  ///< What it would add to a longer text.
};

/// Writes each text's Snapshot::text_vector() into `rows`, which has Info::dimensions numbers for each, on all cores. A
/// text without a token gets zeros. The space is kDense, in which they can be compared with articles' vectors, or
/// kRetrofit.
void embed(const Snapshot& snapshot, std::span<const std::string_view> texts, std::span<float> rows,
           WordSpace space = WordSpace::kDense, LoneToken lone = LoneToken::kZeros);

}  // namespace freshet
