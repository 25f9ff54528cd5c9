#include "corpus.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <utility>

namespace freshet::generator {
namespace {

constexpr double kLengthSigma = 1.1;         // Of the logarithm: the median article has half the mean's words.
constexpr double kMaxLength = 200'000;       // Words, which is about what fits a wiki's page.
constexpr std::uint32_t kMeanSentence = 20;  // Words.
constexpr double kParagraphChance = 0.25;    // After a sentence.
constexpr double kStopWordChance = 0.4;      // Of any word.
constexpr double kRepeatChance = 0.2;        // Of any other word: an article comes back to its own terms.
constexpr double kTopicalChance = 0.7;       // Of a new word or a link.
constexpr double kSideTopicChance = 0.25;    // Of a topical word, so that articles of one topic differ.
constexpr std::uint32_t kWordsPerLink = 25;
constexpr double kLinkReach = 1.15;  // Ids past the last article are red links, about one in twenty.

void append_title(std::uint64_t id, std::string& out) {
  Word title = Language::spell(id);
  title.letters[0] -= 'a' - 'A';
  out.append(1, '"').append(title.letters.data(), title.size).append(1, '"');
}

}  // namespace

Corpus::Corpus(std::uint64_t articles, std::uint64_t words, std::uint64_t seed)
    : articles_(articles), mean_length_(static_cast<double>(words) / static_cast<double>(articles)), random_(seed) {}

void Corpus::append_article(std::uint64_t id, std::string& out) {
  const std::uint32_t length = draw_length();
  out.append(R"({"id":)").append(std::to_string(id)).append(R"(,"title":)");
  append_title(id, out);
  out.append(R"(,"text":")");
  draw_terms(id, length);
  append_text(length, out);
  out.append(R"(","links_out":[)");
  append_links(id, 1 + random_.below(1 + 2 * length / kWordsPerLink), out);
  out.append("]}\n");
}

std::uint32_t Corpus::draw_length() {
  std::lognormal_distribution lengths(std::log(mean_length_) - kLengthSigma * kLengthSigma / 2, kLengthSigma);
  return static_cast<std::uint32_t>(std::min(std::ceil(lengths(random_)), kMaxLength));
}

void Corpus::draw_terms(std::uint64_t topic, std::uint32_t length) {
  const std::array<std::uint64_t, 2> topics = {topic, random_()};
  terms_.resize(1 + static_cast<std::size_t>(length * (1 - kStopWordChance) * (1 - kRepeatChance)));
  terms_used_ = 0;
  for (Word& term : terms_) {
    const std::uint64_t rank = language_.rank(random_);
    const std::array ranks = {rank, within_topic(rank, topics[random_.chance(kSideTopicChance)])};
    term = Language::spell(ranks[random_.chance(kTopicalChance)]);
  }
}

void Corpus::append_text(std::uint32_t length, std::string& out) {
  while (length > 0) {
    const std::uint32_t words = std::min(length, 1 + random_.below(2 * kMeanSentence - 1));
    std::array<char, 2 * kMeanSentence * sizeof(Word)> sentence;
    char* end = sentence.data();
    for (std::uint32_t i = 0; i < words; ++i) {
      const Word& word = draw_word();
      std::memcpy(end, &word, sizeof word);
      end += word.size;
      *end++ = ' ';
    }
    sentence[0] -= 'a' - 'A';
    end[-1] = '.';
    out.append(sentence.data(), end - sentence.data());
    length -= words;
    if (length > 0) out.append(random_.chance(kParagraphChance) ? "\\n" : " ");
  }
}

// It draws both sides of each choice and picks from an array: branches on chance would halve the speed.
inline const Word& Corpus::draw_word() {
  const bool stop = random_.chance(kStopWordChance);
  const bool repeat = random_.chance(kRepeatChance) | (terms_used_ == terms_.size());
  const std::array places = {terms_used_, random_.below(terms_used_)};
  const std::array words = {&std::as_const(terms_)[places[repeat]], &language_.stop_word(random_)};
  terms_used_ += !(stop | repeat);
  return *words[stop];
}

void Corpus::append_links(std::uint64_t topic, std::uint32_t count, std::string& out) {
  for (std::uint32_t i = 0; i < count; ++i) {
    const double place = random_.uniform();  // Cubed, which makes hubs of the first articles.
    const auto id = 1 + static_cast<std::uint64_t>(place * place * place * kLinkReach * static_cast<double>(articles_));
    if (i > 0) out += ',';
    append_title(random_.chance(kTopicalChance) ? within_topic(id, topic) : id, out);
  }
}

}  // namespace freshet::generator
