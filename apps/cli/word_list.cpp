#include "apps/cli/word_list.hpp"

#include "engine/io/line_reader.hpp"

namespace freshet::cli {

std::vector<std::string> read_word_list(const std::string& path) {
  constexpr std::string_view kSeparators = " \t,;|\"";
  std::vector<std::string> words;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    std::size_t start = line->find_first_not_of(kSeparators);
    while (start != std::string_view::npos && (*line)[start] != '#') {
      const std::size_t end = line->find_first_of(kSeparators, start);
      words.emplace_back(line->substr(start, end - start));
      start = line->find_first_not_of(kSeparators, end);
    }
  }
  return words;
}

}  // namespace freshet::cli
