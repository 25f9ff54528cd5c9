#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "engine/store/state.hpp"
#include "pipelines/export/vector_format.hpp"

namespace freshet::exports {

struct VectorExport {
  std::string path;
  vectors::Format format = vectors::Format::kText;
  /// Keeps to the rows that have changed since this epoch, and adds a row of zeros for each that has gone. The basis
  /// must be no later.
  std::optional<Epoch> after;
};

struct RowCounts {
  std::size_t rows = 0;     ///< All that were written.
  std::size_t removed = 0;  ///< Those of them that stand for a removal.
};

/// The most frequent word comes first. `after` needs the space kRetrofit or kDense.
RowCounts write_words(const State& state, const VectorExport& to, WordSpace space, bool with_forms,
                      std::span<const std::string> blocked);

/// In kGraph or kDense, and in order of arrival. A row is labelled by its key, or `by_title` where it has one.
RowCounts write_articles(const State& state, const VectorExport& to, ArticleSpace space, bool by_title);

}  // namespace freshet::exports
