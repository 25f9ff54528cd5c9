#include <gmock/gmock.h>
#include <oneapi/tbb/task_arena.h>

#include <future>
#include <thread>

#include "engine/flow/commit.hpp"
#include "engine/flow/engine.hpp"
#include "engine/flow/plain_store.hpp"
#include "engine/indexing/admit.hpp"
#include "engine/indexing/epoch.hpp"
#include "engine/views/scheduler.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

constexpr std::uint64_t kEpochs = 60;

// Each epoch adds one article, which has "otter" twice.
Article article_of(std::uint64_t epoch) {
  return {.title = "T" + std::to_string(epoch), .text = "otter river otter fish", .links_out = {"T0"}};
}

bool settles(std::uint64_t epoch) { return epoch % 20 == 19; }

void ask_until_the_last(const std::function<Snapshot()>& latest) {
  for (std::uint64_t articles = 0; articles < kEpochs;) {
    const Snapshot snapshot = latest();
    ASSERT_GE(snapshot.info().articles, articles);
    articles = snapshot.info().articles;
    if (articles == 0) continue;
    ASSERT_EQ(snapshot.word("otter").count, 2 * articles);
    for (const ArticleSpace space : {ArticleSpace::kGraph, ArticleSpace::kTfidf}) {
      ASSERT_EQ(snapshot.related(ArticleName::title("T0"), {kEpochs, space}).results.size(), articles - 1);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

std::array<std::jthread, 3> start_readers(const std::function<Snapshot()>& from_memory,
                                          const std::filesystem::path& store, int threads_each) {
  const auto from_disk = [last = Snapshot::open(store)]() mutable { return last = last.latest(); };
  const auto read = [threads_each](const std::function<Snapshot()>& latest) {
    tbb::task_arena(threads_each).execute([&] { ask_until_the_last(latest); });
  };
  return {std::jthread(read, from_memory), std::jthread(read, from_memory), std::jthread(read, from_disk)};
}

TEST(HandOver, ReadersSeeWholeEpochsWhileTheGraphRuns) {
  const ScratchFolder scratch;
  Options options = plain_options();
  options.threads = 4;
  Engine engine(scratch / "store", options);
  const auto readers = start_readers([&] { return engine.snapshot(); }, scratch / "store", 2);
  for (std::uint64_t epoch = 0; epoch < kEpochs; ++epoch) {
    // A batch that claims this many bytes ends its epoch, and nobody waits for it.
    engine.submit({.bytes = 16 * kBulkBytes, .parse = [epoch] { return std::vector{article_of(epoch)}; }});
    if (settles(epoch)) engine.settle();
  }
  EXPECT_EQ(engine.publish().info().links, kEpochs - 1);
}

TEST(HandOver, TheGraphTellsItsOwnStagesAndEdges) {
  const ScratchFolder scratch;
  Engine engine(scratch / "store", plain_options());
  for (std::uint64_t epoch = 0; epoch < 3; ++epoch) engine.put(article_of(epoch));
  engine.settle();
  std::map<std::string, std::vector<std::string>> after;
  for (const StageStatistics& stage : engine.statistics().stages) {
    after[stage.name] = stage.after;
    EXPECT_GT(stage.busy_seconds, 0) << stage.name;
  }
  EXPECT_EQ(after, (decltype(after){{"parse", {}},
                                    {"tokenize", {"parse"}},
                                    {"admit", {"tokenize"}},
                                    {"random_index", {"admit"}},
                                    {"tfidf", {"admit"}},
                                    {"link_graph", {"admit"}},
                                    {"word_vectors", {"random_index", "tfidf", "link_graph"}},
                                    {"retrofit_words", {"word_vectors"}},
                                    {"article_vectors", {"word_vectors"}},
                                    {"retrofit_articles", {"article_vectors"}},
                                    {"commit", {"retrofit_words", "retrofit_articles"}}}));
}

// For ThreadSanitizer, which does not understand Debian's build of oneTBB. So no question uses its workers either.
TEST(HandOver, ReadersSeeWholeEpochsOnPlainThreads) {
  const ScratchFolder scratch;
  StoreFolder folder(scratch / "store", 0);
  folder.resume();
  Workspace& workspace = folder.workspace();
  SharedState exact = std::make_shared<const State>(empty_store(plain_options(), workspace));
  folder.commit(*exact);
  Admission admission(*exact, 1 << 20, workspace.memory());
  ViewScheduler scheduler(exact, false, workspace, in_sequence);
  Meter meter("commit", "epochs");
  Committer committer(exact, &folder, meter, [] {});
  const auto readers = start_readers([&] { return State::snapshot(committer.published()); }, scratch / "store", 1);

  std::jthread views;
  for (std::uint64_t number = 0; number < kEpochs; ++number) {
    const SequenceNumber sequence{number};
    ParsedBatch batch{{.sequence = sequence, .boundary = EpochBoundary()},
                      {Entry::of(article_of(number), false, "it")}};
    EpochChanges changes(
        admission.admit_batch(tokenize_batch(batch, *exact, workspace.memory()), *exact, sequence).value(), exact,
        in_sequence);
    auto index = std::async([&] { return index_epoch(changes, workspace); });
    auto counts = std::async([&] { return count_epoch(changes, workspace); });
    const LinkChanges links = link_epoch(changes, workspace);
    index.wait();
    counts.wait();
    ExactEpoch epoch = apply_epoch(std::move(changes), index.get(), counts.get(), links, workspace, in_sequence);
    exact = epoch.state;

    if (views.joinable()) views.join();
    views = std::jthread([&, number, epoch] {
      scheduler.begin(*epoch.state, epoch.delta, settles(number) ? EpochEnd::kSettle : EpochEnd::kPublish);
      for (; ViewUpdate* pass = scheduler.next_pass(); scheduler.end_pass()) pass->run_steps();
      committer.offer(scheduler.end(), after(epoch.extent.last));
    });
    if (number % 3 == 0) committer.wait_for(sequence);
  }
  EXPECT_EQ(committer.wait_for(SequenceNumber{kEpochs})->totals.links, kEpochs - 1);
}

}  // namespace
}  // namespace freshet
