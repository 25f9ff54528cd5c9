// Retrieval, which skips postings, beside a model that scores every article from its words.

#include "engine/search/retrieve.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "engine/flow/plain_store.hpp"
#include "freshet/writer.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

using Words = std::vector<int>;

constexpr int kVocabulary = 100;
// Enough for several windows, and for the common words to have skip lists.
constexpr int kArticles = 5000;

std::string spelt(const Words& words) {
  std::string text;
  for (const int word : words)
    text += {'x', static_cast<char>('a' + word / 10), static_cast<char>('a' + word % 10), ' '};
  return text;
}

struct ModelArticle {
  Words title;
  Words text;
  Words tags;
};

struct ModelQuery {
  Words words;
  Words phrase;
  Words tags;
  Words any_tags;
  Words prefixes;  // Each stands for the ten words of its first two letters, and kAllWords for those of the first.
  Words excluded;
  Words excluded_phrase;
};

constexpr int kAllWords = 10;

std::string typed(const ModelQuery& query) {
  std::string text = spelt(query.words) + '"' + spelt(query.phrase) + "\" -\"" + spelt(query.excluded_phrase) + "\" ";
  for (const int prefix : query.prefixes) text += spelt({10 * prefix}).substr(0, prefix == kAllWords ? 1 : 2) + "* ";
  for (const int word : query.excluded) text += '-' + spelt({word});
  return text;
}

std::vector<std::string> tag_names(const Words& tags) {
  std::vector<std::string> names;
  for (const int tag : tags) names.push_back(std::to_string(tag));
  return names;
}

bool has_run(const Words& words, const Words& run) { return run.empty() || !std::ranges::search(words, run).empty(); }

bool passes(const ModelArticle& article, const ModelQuery& query) {
  const auto has = [&](const Words& run) { return has_run(article.text, run) || has_run(article.title, run); };
  return std::ranges::includes(article.tags, query.tags) &&
         (query.any_tags.empty() || std::ranges::find_first_of(article.tags, query.any_tags) != article.tags.end()) &&
         has(query.phrase) && (query.excluded_phrase.empty() || !has(query.excluded_phrase)) &&
         std::ranges::none_of(query.excluded, [&](int word) { return has({word}); });
}

struct ModelTerm {
  Words words;
  Words in_titles;
  double articles = 0;
};

std::vector<ModelTerm> model_terms(const std::map<int, ModelArticle>& articles, const ModelQuery& query) {
  std::vector<double> with_word(kVocabulary);
  for (const auto& [id, article] : articles) {
    for (const int word : std::set(article.text.begin(), article.text.end())) ++with_word[word];
  }
  std::vector<ModelTerm> terms;
  for (const Words* words : {&query.words, &query.phrase}) {
    for (const int word : *words) terms.push_back({{word}, {word}, with_word[word]});
  }
  for (const int prefix : query.prefixes) {
    ModelTerm& term = terms.emplace_back();
    for (int word = 0; word < kVocabulary; ++word) {
      if (with_word[word] == 0 || (prefix != kAllWords && word / 10 != prefix)) continue;
      term.words.push_back(word);
      term.articles = std::min(term.articles + with_word[word], static_cast<double>(articles.size()));
    }
    std::ranges::stable_sort(term.words, std::greater(), [&](int word) { return with_word[word]; });
    term.in_titles = term.words;
    term.in_titles.resize(std::min<std::size_t>(term.words.size(), 16));
  }
  return terms;
}

std::map<std::string, double> model_scores(const std::map<int, ModelArticle>& articles, const ModelQuery& query) {
  const std::vector<ModelTerm> terms = model_terms(articles, query);
  const auto count = static_cast<double>(articles.size());
  double tokens = 0;
  for (const auto& [id, article] : articles) tokens += static_cast<double>(article.text.size());
  std::map<std::string, double> scores;
  for (const auto& [id, article] : articles) {
    if (!passes(article, query)) continue;
    const double norm = 0.25 + 0.75 * static_cast<double>(article.text.size()) * count / tokens;
    double score = 0;
    for (const ModelTerm& term : terms) {
      double frequency = 0;
      for (const int word : term.words) frequency += static_cast<double>(std::ranges::count(article.text, word)) / norm;
      for (const int word : term.in_titles) frequency += has_run(article.title, {word}) ? 2 : 0;
      score +=
          std::log(1 + (count - term.articles + 0.5) / (term.articles + 0.5)) * 2.2 * frequency / (frequency + 1.2);
    }
    if (score > 0) scores[std::to_string(id)] = score;
  }
  return scores;
}

class Retrieval : public testing::Test {
 protected:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  // Zipf's law.
  Words some_words(int count) {
    Words words(static_cast<std::size_t>(count));
    for (int& word : words) word = static_cast<int>(std::pow(kVocabulary, below(1000) / 1000.0)) - 1;
    return words;
  }

  // Tag 0 is on half of the articles, and tag 2 on one in five hundred.
  Words some_tags() {
    Words tags;
    for (const auto& [tag, one_in] : {std::pair(0, 2), {1, 20}, {2, 500}}) {
      if (below(one_in) == 0) tags.push_back(tag);
    }
    return tags;
  }

  void put(int id) {
    const ModelArticle& model = articles_[id] = {some_words(below(3)), some_words(1 + below(20)), some_tags()};
    Article article{.id = std::to_string(id), .title = spelt(model.title), .text = spelt(model.text)};
    article.tags = tag_names(model.tags);
    writer_.put(std::move(article));
  }

  void edit(int count) {
    for (; count > 0; --count) {
      const int id = below(kArticles);
      if (below(4) > 0) {
        put(id);
      } else {
        articles_.erase(id);
        writer_.put({.id = std::to_string(id), .deleted = true});
      }
    }
  }

  void expect_the_models_best(const Reader& reader, const ModelQuery& query, std::size_t count) {
    const std::string text = typed(query);
    SCOPED_TRACE(text);
    const TagFilter tags(reader, tag_names(query.tags), tag_names(query.any_tags));
    const std::vector<FoundArticle> found =
        retrieve(reader, parse_query(reader, split_query(text, false)), tags, count);

    std::map<std::string, double> scores = model_scores(articles_, query);
    std::vector<double> best;
    for (const auto& entry : scores) best.push_back(entry.second);
    std::ranges::sort(best, std::greater());
    ASSERT_EQ(found.size(), std::min(count, best.size()));
    for (std::size_t rank = 0; rank < found.size(); ++rank) {
      const auto model = scores.extract(std::string(reader.articles.given_id(found[rank].article)));
      ASSERT_TRUE(model) << "at rank " << rank;
      ASSERT_NEAR(found[rank].score, model.mapped(), 1e-4);
      ASSERT_NEAR(found[rank].score, best[rank], 1e-4);
    }
  }

  void expect_the_models_positions(const Reader& reader, const Words& words) {
    const ParsedQuery query = parse_query(reader, split_query(spelt(words), true));
    const std::vector<FoundArticle> found = retrieve(reader, query, {}, 50);
    std::size_t visited = 0;
    visit_postings(reader, query, found, [&](std::size_t rank, std::uint32_t row, std::span<const TermCursor> terms) {
      const Words& text = articles_.at(std::stoi(std::string(reader.articles.given_id(found[rank].article)))).text;
      for (std::size_t term = 0; term < terms.size(); ++term) {
        std::vector<std::uint32_t> expected;
        for (std::uint32_t position = 0; position < text.size(); ++position) {
          if (spelt({text[position]}) == query.terms[term].key + ' ') expected.push_back(position);
        }
        std::vector<std::uint32_t> positions;
        for (const TermCursor::Word& word : terms[term].words) {
          if (word.postings.row() != row) continue;
          for (PostingReader list = word.postings.reader(); positions.size() < list.count();) {
            positions.push_back(list.position());
          }
        }
        EXPECT_EQ(positions, expected);
      }
      ++visited;
    });
    EXPECT_EQ(visited, found.size());
  }

  std::mt19937 random_{15};
  std::map<int, ModelArticle> articles_;
  ScratchFolder folder_;
  Writer writer_{folder_ / "store", plain_options()};
};

TEST_F(Retrieval, SkippingGivesTheResultsOfScoringEveryArticleUnderEditsFiltersAndOperators) {
  for (int id = 0; id < kArticles; ++id) put(id);
  const std::vector<Words> filters{{}, {}, {}, {0}, {1}, {2}, {0, 1}};
  for (const int edits : {0, 1, 30, 1500, 5}) {
    edit(edits);
    const Snapshot snapshot = writer_.publish();
    for (int i = 0; i < 28; ++i) {
      const ModelQuery query{.words = some_words(1 + below(6)),
                             .phrase = some_words(below(4) == 0 ? 2 : 0),
                             .tags = filters[i % filters.size()],
                             .any_tags = below(4) == 0 ? Words{1, 2} : Words(),
                             .prefixes = below(3) == 0 ? Words{below(2) == 0 ? kAllWords : below(10)} : Words(),
                             .excluded = some_words(below(3)),
                             .excluded_phrase = some_words(below(4) == 0 ? 2 : 0)};
      expect_the_models_best(Reader(snapshot), query, std::size_t{1} << below(8));
      expect_the_models_positions(Reader(snapshot), query.words);
    }
  }
}

TEST_F(Retrieval, APartFindsEveryLiveArticleWithALongerWordInWhateverSegment) {
  std::set<std::string> with_part;
  for (int epoch = 0; epoch < 12; ++epoch) {
    for (int i = 0; i < 20; ++i) {
      const std::string id = std::to_string(below(60));
      const bool has_part = below(3) > 0;
      writer_.put({.id = id, .text = (has_part ? "invoiceQ" : "") + spelt({below(30)})});
      with_part.erase(id);
      if (has_part) with_part.insert(id);
    }
    std::set<std::string> found;
    const SearchAnswer answer = writer_.publish().search("invoice", {.count = 100});
    for (const SearchResult& result : answer.results) found.insert(result.id);
    ASSERT_EQ(found, with_part);
  }
}

TEST_F(Retrieval, OfTextsWithTheSameWordsThoseThatHaveThemNearerComeFirst) {
  const auto filler = [](std::size_t words) { return spelt(Words(words, 0)); };
  writer_.put({.id = "apart", .text = filler(500) + "xbb " + filler(40) + "xcc"});
  writer_.put({.id = "near", .text = filler(535) + "xbb " + filler(5) + "xcc"});
  writer_.put({.id = "paired", .text = filler(540) + "xbb xcc"});
  EXPECT_THAT(
      writer_.publish().search("xbb xcc").results,
      testing::ElementsAre(testing::Field(&SearchResult::id, "paired"), testing::Field(&SearchResult::id, "near"),
                           testing::Field(&SearchResult::id, "apart")));
}

}  // namespace
}  // namespace freshet
