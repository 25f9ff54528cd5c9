#include <gmock/gmock.h>

#include <random>

#include "engine/flow/engine.hpp"
#include "engine/flow/naive_wiki.hpp"
#include "engine/flow/plain_store.hpp"
#include "engine/reader/reader.hpp"
#include "engine/store/analysis.hpp"
#include "freshet/writer.hpp"
#include "operators/algebra/kernels.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

// Few keys, titles and words, so that a short history has every kind of collision.
class History : public testing::TestWithParam<unsigned> {
 protected:
  static constexpr unsigned kTitles = 16;

  unsigned below(unsigned limit) { return random_() % limit; }
  std::string any_title() { return "T" + std::to_string(below(kTitles)); }
  std::string any_word() { return "w" + std::to_string(below(1 + below(40))); }

  Article any_record() {
    Article record{.id = std::to_string(below(20)), .revision = below(3), .title = any_title()};
    const unsigned kind = below(12);
    record.deleted = kind == 0;
    if (kind == 1 || kind == 2) record.redirect_to = any_title();
    if (kind == 3) return record;
    if (kind == 4 && model_.records.contains(record.id)) {
      Article same = model_.records[record.id];
      same.revision = record.revision;
      return same;
    }
    for (unsigned left = 1 + below(25); left > 0; --left) record.text += any_word() + " ";
    for (unsigned left = below(4); left > 0; --left) record.links_out.push_back(any_title());
    if (below(4) == 0) record.redirects.push_back(any_title());
    return record;
  }

  void put(Engine& engine, unsigned count) {
    for (; count > 0; --count) {
      const Article record = any_record();
      model_.put(record);
      engine.put(record);
    }
  }

  void take_step() {
    const unsigned step = below(20);
    const std::vector<Article> articles = model_.articles();
    if (step == 0) {
      engine_->settle();
    } else if (step < 3) {
      engine_.emplace(folder_ / "store", Options{.threads = 1 + below(2)});
    } else if (step < 6 && !articles.empty()) {
      const ArticleName name = ArticleName::id(articles[below(articles.size())].id);
      engine_->remove({&name, 1});
      model_.records.erase(name.text);
    } else if (const std::string word = any_word(); step == 6 && words().contains(word)) {
      engine_->remove_words({&word, 1});
      model_.removed_words.insert(word);
    } else {
      put(*engine_, 1 + below(8));
    }
  }

  std::map<std::string, NaiveWiki::Word> words() const { return model_.words(*options_.window, *options_.slots); }

  void expect_recount(const Snapshot& snapshot) const {
    snapshot.check();
    EXPECT_FALSE(is_analysed_otherwise(State::of(snapshot)));
    std::uint64_t tokens = 0;
    for (const auto& [text, word] : words()) {
      tokens += word.count;
      EXPECT_EQ(snapshot.word(text).count, word.count);
      EXPECT_EQ(snapshot.word(text).articles, word.articles.size());
      if (word.count < *options_.min_count) continue;
      EXPECT_EQ(snapshot.text_vector(text, {.space = WordSpace::kRi}), word.row);
    }
    const Info info = snapshot.info();
    EXPECT_EQ(info.articles, model_.articles().size());
    EXPECT_EQ(info.tokens, tokens);
    EXPECT_EQ(info.words, words().size());
    EXPECT_EQ(info.links, model_.links().size());
    const State& state = State::of(snapshot);
    for (unsigned number = 0; number < kTitles; ++number) {
      const std::string title = "T" + std::to_string(number);
      const auto found = Articles(state).find(ArticleName::title(title));
      EXPECT_EQ(found ? std::optional(std::string(state.catalogue.given_id(*found))) : std::nullopt,
                model_.resolve(title));
    }
  }

  // Iterates the equations of retrofitting until they hold.
  void expect_solved_graph(const Snapshot& snapshot, float least_cosine) const {
    std::map<std::string, std::set<std::string>> neighbours;
    for (const auto& [from, to] : model_.links()) {
      neighbours[from].insert(to);
      neighbours[to].insert(from);
    }
    std::map<std::string, std::vector<float>> observed;
    for (const Article& article : model_.articles()) {
      observed[article.id] = snapshot.article_vector(ArticleName::id(article.id), ArticleSpace::kDense);
    }
    auto solved = observed;
    for (int sweep = 0; sweep < 20; ++sweep) {
      for (const auto& [id, others] : neighbours) {
        scale(observed[id], 2 / 3.0F, solved[id]);
        for (const auto& other : others) {
          add_scaled(solved[other], 1 / 3.0F / static_cast<float>(others.size()), solved[id]);
        }
      }
    }
    for (auto& [id, vector] : solved) {
      if (dot(observed[id], observed[id]) == 0) continue;
      normalize(vector);
      std::vector<float> stored = snapshot.article_vector(ArticleName::id(id));
      normalize(stored);
      EXPECT_GT(dot(vector, stored), least_cosine) << "article " << id;
    }
  }

  void expect_same_store(const Snapshot& a, const Snapshot& b) const {
    EXPECT_EQ(a.info().fingerprint, b.info().fingerprint);
    const auto all = words();
    const std::string first =
        std::ranges::max_element(all, {}, [](const auto& word) { return word.second.count; })->first;
    for (const auto& [text, word] : words()) {
      if (word.count < *options_.min_count) continue;
      EXPECT_NEAR(a.similarity(first, text), b.similarity(first, text), 1e-3);
    }
  }

  const Options options_ = plain_options();
  std::mt19937 random_{GetParam()};
  NaiveWiki model_;
  ScratchFolder folder_;
  std::optional<Engine> engine_{std::in_place, folder_ / "store", options_};
};
INSTANTIATE_TEST_SUITE_P(Seeds, History, testing::Range(0U, 8U));

TEST_P(History, EveryEpochEqualsANaiveRecount) {
  for (int step = 0; step < 50 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    take_step();
    engine_->publish();
    expect_recount(Snapshot::open(folder_ / "store"));
  }
}

TEST_P(History, LeavesNoTraceOnceSettled) {
  for (int step = 0; step < 40; ++step) {
    take_step();
    engine_->publish();
  }
  Engine fresh(folder_ / "fresh", options_);
  for (const std::string& word : model_.removed_words) fresh.put({.id = "scaffold-" + word, .text = word});
  fresh.remove_words(std::vector(model_.removed_words.begin(), model_.removed_words.end()));
  for (const std::string& word : model_.removed_words) fresh.put({.id = "scaffold-" + word, .deleted = true});
  for (auto record = model_.records.rbegin(); record != model_.records.rend(); ++record) fresh.put(record->second);
  expect_same_store(engine_->settle(), fresh.settle());
}

TEST_P(History, IncrementalRetrofittingStaysNearADirectSolve) {
  put(*engine_, 60);
  expect_solved_graph(engine_->settle(), 0.9999F);
  engine_.emplace(folder_ / "store", Options{.keep_basis = true});
  for (int step = 0; step < 30; ++step) {
    put(*engine_, 2);
    expect_solved_graph(engine_->publish(), 0.995F);
  }
}

TEST_P(History, MergedShardsEqualOneIngestOfTheirInputs) {
  const std::vector<std::filesystem::path> shards{folder_ / "0", folder_ / "1", folder_ / "2"};
  for (const auto& path : shards) {
    Engine shard(path, options_);
    for (int i = 0; i < 25; ++i) {
      Article record = any_record();
      record.revision += 1;  // A deletion without one depends on what came before it.
      model_.put(record);
      shard.put(record);
      engine_->put(record);
    }
    shard.publish();
  }
  const Snapshot merged = freshet::merge(folder_ / "merged", shards, {}, true);
  expect_recount(merged);
  expect_same_store(merged, engine_->settle());
}

}  // namespace
}  // namespace freshet
