#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <thread>

#include "engine/flow/plain_store.hpp"
#include "engine/reader/corrector.hpp"
#include "engine/reader/occurrences.hpp"
#include "engine/store/contexts.hpp"
#include "engine/store/counts.hpp"
#include "freshet/writer.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

using testing::ElementsAre;

class StoredTexts : public testing::Test {
 protected:
  static Options with_stop_words() {
    Options options = plain_options();
    options.stop_words = "default";
    return options;
  }

  std::string any_of(const std::vector<std::string>& pieces, unsigned count) {
    std::string text;
    while (count-- > 0) text += pieces[random_() % pieces.size()];
    return text;
  }

  Article any_prose(unsigned id, unsigned pieces) {
    const std::string text = any_of({"gatto ", "Gatto, ", "cane ", "topo. ", "il ", "di ", "12 ", "(sole) "}, pieces);
    return {.id = std::to_string(id), .text = "mare " + text};
  }

  // Each as "id: the words before [the word] those after".
  static std::vector<std::string> occurrences(const Snapshot& snapshot, std::size_t limit, std::size_t reach) {
    const Reader reader(snapshot);
    const Corpus& corpus = reader.corpus;
    std::vector<std::string> found;
    sample_occurrences(reader, reader.vocabulary.phrase("gatto"), {limit, reach}, [&](const Occurrence& at) {
      found.push_back(std::string(reader.articles.given_id(at.article)) + ": " +
                      corpus.written(at.forms.first(at.start)) + "[" + corpus.written(at.forms.subspan(at.start, 1)) +
                      "]" + corpus.written(at.forms.subspan(at.start + 1)));
    });
    return found;
  }

  std::mt19937 random_{1};
  ScratchFolder folder_;
  Writer writer_{folder_ / "store", with_stop_words()};
};

TEST_F(StoredTexts, ComeBackByteForByte) {
  const std::vector<std::string> pieces{" ",
                                        " ",
                                        "  ",
                                        "\n",
                                        "\r\n",
                                        "\t",
                                        ".",
                                        ", ",
                                        "'",
                                        "-",
                                        "U.S.",
                                        "il",
                                        "é",
                                        "e\u0301",
                                        "水獭",
                                        "42",
                                        "\1",
                                        "\2",
                                        "\3",
                                        {'\0'},
                                        "\uFEFF",
                                        "😀",
                                        "C++",
                                        "Gatto",
                                        std::string(300, 'x'),
                                        std::string(40, '=')};
  std::map<std::string, std::string> texts;
  for (unsigned id = 0; id < 400; ++id) {
    const std::string text = any_of(pieces, id % 5) + (id % 2 == 0 ? "x" : "!") + any_of(pieces, id % 60);
    writer_.put({.id = std::to_string(id), .text = texts[std::to_string(id)] = text});
  }
  const Snapshot snapshot = writer_.publish();
  const Snapshot merged = merge(folder_ / "merged", {folder_ / "store"});
  for (const auto& [id, text] : texts) {
    ASSERT_EQ(snapshot.show(ArticleName::id(id)).text, text);
    ASSERT_EQ(merged.show(ArticleName::id(id)).text, text);
  }
  snapshot.check();
  EXPECT_EQ(merged.info().fingerprint, snapshot.info().fingerprint);
}

TEST_F(StoredTexts, TheFingerprintCoversPunctuationAndTagsButNotTheirOrder) {
  const auto fingerprint = [&](std::string text, std::vector<std::string> tags) {
    writer_.put({.id = "1", .text = std::move(text), .tags = std::move(tags)});
    return writer_.publish().info().fingerprint;
  };
  const std::string first = fingerprint("gatto, cane", {"a", "b"});
  EXPECT_NE(fingerprint("gatto; cane", {"a", "b"}), first);
  EXPECT_NE(fingerprint("gatto, cane", {"a"}), first);
  EXPECT_EQ(fingerprint("gatto, cane", {"b", "a", "b", " "}), first);
}

TEST_F(StoredTexts, TagsChangeMergeAndAreRetracted) {
  const auto tagged = [](const Snapshot& snapshot, const std::string& tag) {
    const State& state = State::of(snapshot);
    std::set<std::string_view> ids;
    for (const ArticleId id : state.texts.tagged(state.catalogue.tags().find(tag).value()))
      ids.insert(state.catalogue.given_id(id));
    return ids;
  };
  for (const char* id : {"1", "2", "3", "4"}) writer_.put({.id = id, .text = "gatto", .tags = {"pets", "cats"}});
  writer_.publish();
  writer_.put({.id = "1", .text = "gatto", .tags = {"wild", "cats"}});
  writer_.put({.id = "2", .deleted = true});
  writer_.put({.id = "3", .revision = 7, .text = "gatto", .tags = {"pets", "cats"}});
  for (const Snapshot& snapshot : {writer_.publish(), merge(folder_ / "merged", {folder_ / "store"})}) {
    snapshot.check();
    EXPECT_THAT(tagged(snapshot, "pets"), ElementsAre("3", "4"));
    EXPECT_THAT(tagged(snapshot, "cats"), ElementsAre("1", "3", "4"));
    EXPECT_THAT(snapshot.show(ArticleName::id("1")).tags, ElementsAre("cats", "wild"));
    EXPECT_THAT(snapshot.show(ArticleName::id("3")).tags, ElementsAre("cats", "pets"));
  }
}

TEST_F(StoredTexts, StopWordsAreCountedApartFromWords) {
  writer_.put({.id = "1", .text = "Il gatto e il cane, 11 e 11."});
  writer_.put({.id = "2", .text = "il topo X"});
  Snapshot snapshot = writer_.publish();
  EXPECT_EQ(snapshot.word("IL").count, 3);
  EXPECT_EQ(snapshot.word("il").articles, 2);
  EXPECT_EQ(snapshot.word("11").count, 2);
  EXPECT_EQ(snapshot.word("x").count, 1);
  EXPECT_EQ(snapshot.info().tokens, 3);
  EXPECT_EQ(snapshot.info().words, 3);

  writer_.remove(ArticleName::id("1"));
  snapshot = writer_.publish();
  EXPECT_EQ(snapshot.word("il").count, 1);
  EXPECT_THROW(snapshot.word("11"), NotFound);
}

TEST_F(StoredTexts, ACountPast32BitsIsKept) {
  const Directory directory(folder_.path(), Directory::Use::kWriting);
  Workspace workspace(directory, 0);
  LayerChanges<CatalogueTable> changes;
  put_counts<3>(changes[CatalogueTable::kWords], 0, {7, 2, 9});
  put_counts<3>(changes[CatalogueTable::kWords], 1, {5'000'000'000, 3, 1});
  const Catalogue catalogue(changes.apply({}, workspace));
  EXPECT_EQ(catalogue.word(WordId{0}).turnover, 9);
  EXPECT_EQ(catalogue.word(WordId{1}).count, 5'000'000'000);
}

TEST_F(StoredTexts, AnOccurrenceComesWithTheFormsAroundIt) {
  writer_.put({.id = "1", .text = "Gatto: uno, due"});
  std::string long_text;
  for (int i = 0; i < 47; ++i) long_text += "il w" + std::to_string(i) + " ";
  writer_.put({.id = "2", .text = long_text + "gatto w47. w48"});
  EXPECT_THAT(occurrences(writer_.publish(), 9, 3),
              testing::UnorderedElementsAre("1: [Gatto]: uno, ", "2: w45 il w46[gatto]w47. w48"));
}

TEST_F(StoredTexts, OccurrencesAreSampledAlikeInAnyOrderOfArrival) {
  std::vector<Article> articles;
  for (unsigned id = 0; id < 60; ++id) articles.push_back(any_prose(id, 10 * id));
  writer_.put_all(articles);
  Writer other(folder_ / "other", with_stop_words());
  for (std::size_t i = articles.size(); i-- > 0;) {
    other.put(any_prose(i, 30));
    if (i % 20 == 0) other.publish();
    other.put(articles[i]);
  }
  const Snapshot snapshot = writer_.publish();
  const std::vector<std::string> sample = occurrences(snapshot, 100, 4);
  EXPECT_EQ(sample.size(), 100);
  EXPECT_EQ(occurrences(other.publish(), 100, 4), sample);
  EXPECT_EQ(occurrences(snapshot, 10, 4), std::vector(sample.begin(), sample.begin() + 10));
  EXPECT_EQ(occurrences(snapshot, ~std::size_t{0}, 0).size(), snapshot.word("gatto").count);
}

TEST_F(StoredTexts, ExcerptsGiveTheRowsThatWholeTextsGive) {
  for (unsigned id = 0; id < 30; ++id) writer_.put(any_prose(id, 13 * id));
  writer_.remove_all({}, {"topo"});
  writer_.put(any_prose(30, 200));
  const Snapshot snapshot = writer_.publish();
  const State& state = State::of(snapshot);
  ASSERT_GT(state.texts.segments().size(), 1);
  for (const std::uint32_t window : {1U, 10U, 40U, Options::kSentence}) {
    const auto row_from = [&](const Contexts& contexts) {
      RowAccumulator row(state.settings.slots, window, Weighting::kClassic);
      contexts.accumulate(require_word(Reader(state), "cane"), row);
      const std::span<const float> sums = row.take();
      return std::vector(sums.begin(), sums.end());
    };
    const std::vector<float> whole =
        row_from(Contexts(state.texts, Contexts::kAllWords, Arena::from_heap, in_sequence));
    EXPECT_GT(std::ranges::max(whole), 0);
    EXPECT_EQ(row_from(Contexts(state.texts)), whole) << window;
    const std::uint64_t in_first = state.texts.segments()[0].segment->rows().back().positions;
    EXPECT_EQ(row_from(Contexts(state.texts, in_first, Arena::from_heap, in_sequence)), whole) << window;
  }
}

TEST_F(StoredTexts, EditsDuringACompactionAreKept) {
  constexpr unsigned kArticles = 90;
  std::vector<Article> articles;
  for (unsigned id = 0; id < kArticles; ++id) articles.push_back(any_prose(id, 6000));
  writer_.put_all(articles);
  const SharedFile large = State::of(writer_.publish()).texts.segments().at(0).segment->file();
  std::this_thread::sleep_for(std::chrono::milliseconds(750));  // A writer that has just come compacts as it goes.

  unsigned edits = 0;
  for (; State::of(writer_.snapshot()).texts.segments()[0].segment->file() == large; ++edits) {
    writer_.put(articles[edits % (kArticles - 10)] = any_prose(edits % (kArticles - 10), 5));
    writer_.publish();
  }
  // The edit that left a third of the segment dead did not wait for it to be rewritten.
  EXPECT_GT(edits, kArticles / 3 + 1);
  const Snapshot snapshot = Snapshot::open(folder_ / "store");
  snapshot.check();
  for (const Article& article : articles) ASSERT_EQ(snapshot.show(ArticleName::id(article.id)).text, article.text);
}

}  // namespace
}  // namespace freshet
