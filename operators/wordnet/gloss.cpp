#include "operators/wordnet/gloss.hpp"

#include <algorithm>

#include "operators/text/unicode.hpp"

namespace freshet::wordnet {

std::string_view definition_in(std::string_view gloss) { return gloss.substr(0, gloss.find('"')); }

std::vector<std::string_view> examples_in(std::string_view gloss) {
  std::vector<std::string_view> examples;
  for (std::size_t open = gloss.find('"'); open != std::string_view::npos;) {
    const std::size_t close = std::min(gloss.find('"', open + 1), gloss.size());
    examples.push_back(gloss.substr(open + 1, close - open - 1));
    open = gloss.find('"', close + 1);
  }
  return examples;
}

std::string without_asides(std::string_view text) {
  std::string rest;
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    rest += depth > 0 || c == ')' ? ' ' : c;
  }
  return rest;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : to_lower(text)) {
    if ((c >= 'a' && c <= 'z') || c == '-') {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace freshet::wordnet
