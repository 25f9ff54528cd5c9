#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/article.hpp"

namespace freshet::input {

struct BadRecord {
  std::uint64_t line = 0;  ///< Where the record starts; 0 if it is a whole file.
  std::string cause;
};

/// What a run of records came to.
struct Batch {
  /// Throws InputError if the record has no key or is past a limit.
  void add(Article article);
  /// Takes note of when a page was last edited.
  void note_edit_time(std::string_view timestamp);

  std::vector<Article> articles;
  std::vector<BadRecord> bad;
  std::uint64_t unwanted = 0;         ///< Pages of other namespaces or wikis.
  std::string latest_timestamp;       ///< As written: those of one dump sort as text.
  std::set<std::string> found_paths;  ///< Those of ReadOptions::paths() that a record had.
};

/// Throws InputError if the text is not UTF-8.
void require_utf8(std::string_view text);

/// Throws InputError, which names `what`, unless all of the text is a whole number.
std::uint64_t whole_number(std::string_view text, std::string_view what);

}  // namespace freshet::input
