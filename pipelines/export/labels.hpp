#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/reader/reader.hpp"
#include "freshet/vectors.hpp"

namespace freshet::exports {

/// The words that have a vector and are not blocked. The most frequent come first, and ties are in order of text.
std::vector<WordId> vocabulary(const Reader& reader);

/// What the rows of one word or article are called.
struct Labels {
  std::vector<std::string> present;
  /// What an earlier export may have called them besides.
  std::vector<std::string> former;
};

/// The word as answers show it and, `with_forms`, each inflected form in which the articles write it.
Labels word_labels(const Reader& reader, WordId word, bool with_forms);

/// An article's row in an export.
struct ArticleRow {
  ArticleId article;
  bool changed = true;  ///< Since the export that this one brings up to date.
  bool gone = false;
  std::string label;
};

/// Labels each row by its id, or else or `by_title` by its title. Of those that the format would write alike, one keeps
/// the label and the rest get their marked_key(). They all count as changed if one does, and the result lists the
/// labels that they may have had before.
std::vector<std::string> label_articles(const Reader& reader, std::span<ArticleRow> rows, bool by_title,
                                        VectorFormat format);

/// In a list of titles, "id:12" names the article with that id.
inline constexpr std::string_view kIdMark = "id:";

/// Such as "id:12" or "title:Sea%20otter": one word that names no other article.
std::string marked_key(const Reader& reader, ArticleId article);

/// The id in a marked_key(), from what follows kIdMark.
std::string unescaped_id(std::string_view escaped);

/// The title if that leads to the article, or else kIdMark and the id, as it is wherever that reads back right.
std::string graph_label(const Reader& reader, ArticleId article);

}  // namespace freshet::exports
