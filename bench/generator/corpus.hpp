#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "language.hpp"
#include "random.hpp"

namespace freshet::generator {

/// Linked articles with Wikipedia's statistics. An article's id fixes its title and its topic, whatever the seed.
class Corpus {
 public:
  Corpus(std::uint64_t articles, std::uint64_t words, std::uint64_t seed);

  /// Appends the article as a line of JSON. Ids run from 1.
  void append_article(std::uint64_t id, std::string& out);

 private:
  std::uint32_t draw_length();
  void draw_terms(std::uint64_t topic, std::uint32_t length);
  void append_text(std::uint32_t length, std::string& out);
  const Word& draw_word();
  void append_links(std::uint64_t topic, std::uint32_t count, std::string& out);

  Language language_;
  std::uint64_t articles_;
  double mean_length_;
  Random random_;
  std::vector<Word> terms_;  ///< The words of the present article, in the order in which it brings them in.
  std::uint32_t terms_used_ = 0;
};

}  // namespace freshet::generator
