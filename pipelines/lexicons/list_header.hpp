#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::lexicons {

/// The row above a list of synonyms, such as "word, synonyms" or "id, word1, word2, score".
class ListHeader {
 public:
  /// Nothing if the line could as well be data: "word, term" is a pair of synonyms.
  static std::optional<ListHeader> of(std::string_view line, char separator);

  /// The cells of a line that hold words, the head's first. Cells past the header belong to its last column.
  std::vector<std::string> word_cells(std::string_view line) const;

 private:
  enum class Column { kHead, kNeighbors, kOther };

  explicit ListHeader(char separator) : separator_(separator) {}
  bool has(Column column) const;

  char separator_;
  std::vector<Column> columns_;
};

}  // namespace freshet::lexicons
