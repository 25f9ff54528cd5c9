#include "pipelines/lexicons/list_header.hpp"

#include <algorithm>

#include "engine/io/delimited_text.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::lexicons {

std::optional<ListHeader> ListHeader::of(std::string_view line, char separator) {
  ListHeader header(separator);
  bool numbered = false;
  for (const std::string& field : tables::split_fields(to_lower(line), separator)) {
    const std::string name = field.substr(0, field.find_last_not_of("0123456789_ ") + 1);
    if (is_listed(name, "word words term terms head headword lemma")) {
      header.columns_.push_back(Column::kHead);
      numbered |= name != field;
    } else if (is_listed(name, "synonym synonyms neighbor neighbors neighbour neighbours")) {
      header.columns_.push_back(Column::kNeighbors);
    } else {
      header.columns_.push_back(Column::kOther);
    }
  }
  const bool only_words = !header.has(Column::kOther);
  // A line of a plain list may well have two of those names among its words.
  const bool may_have_others = separator != ' ' && header.has(Column::kHead);
  if ((numbered || header.has(Column::kNeighbors)) && (only_words || may_have_others)) return header;
  return std::nullopt;
}

std::vector<std::string> ListHeader::word_cells(std::string_view line) const {
  const std::vector<std::string> cells = tables::split_fields(line, separator_);
  std::vector<std::string> chosen;
  for (const Column wanted : {Column::kHead, Column::kNeighbors}) {
    for (std::size_t place = 0; place < cells.size(); ++place) {
      if (columns_[std::min(place, columns_.size() - 1)] == wanted) chosen.push_back(cells[place]);
    }
  }
  return chosen;
}

bool ListHeader::has(Column column) const { return std::ranges::find(columns_, column) != columns_.end(); }

}  // namespace freshet::lexicons
