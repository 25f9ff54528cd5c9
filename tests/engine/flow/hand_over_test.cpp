// For ThreadSanitizer, which does not understand Debian's build of oneTBB: the engine's stages run on plain threads.

#include <gtest/gtest.h>

#include <thread>

#include "engine/flow/plain_store.hpp"
#include "engine/flow/stages.hpp"
#include "engine/store/folder.hpp"
#include "scratch_folder.hpp"

namespace freshet {
namespace {

constexpr std::uint64_t kEpochs = 60;

// Each adds one article, which has "otter" twice.
Draft through_the_front(Stages& stages, std::uint64_t number) {
  const Article article{.title = "T" + std::to_string(number), .text = "otter river otter fish", .links_out = {"T0"}};
  const auto batch = std::make_shared<Batch>();
  batch->ticket = Ticket{number};
  batch->parcel.parse = [article] { return std::vector{article}; };
  batch->closing = number % 20 == 19 ? Closing::kSettle : Closing::kPublish;
  stages.parse(*batch);
  stages.tokenize(*batch);
  stages.admit(*batch);
  stages.index(*batch);
  return {{batch}};
}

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

TEST(HandOver, ReadersSeeWholeEpochsWhileTheWriterGoesOn) {
  const ScratchFolder scratch;
  StoreFolder folder(scratch / "store", 0, StoreFolder::founder_for(plain_options()));
  Stages stages(folder.take_first_state(), folder.workspace(), Resources({.threads = 1}), false, in_sequence);

  const auto from_memory = [&] { return State::snapshot(stages.committer().published()); };
  const auto from_disk = [&, last = Snapshot::open(scratch / "store")]() mutable { return last = last.latest(); };
  const std::jthread readers[] = {std::jthread(ask_until_the_last, from_memory),
                                  std::jthread(ask_until_the_last, from_memory),
                                  std::jthread(ask_until_the_last, from_disk)};
  std::jthread views;
  for (std::uint64_t number = 0; number < kEpochs; ++number) {
    Recorded recorded = stages.record(through_the_front(stages, number)).value();
    if (views.joinable()) views.join();
    views = std::jthread([&, recorded = std::move(recorded)] { stages.make_views(recorded); });
    if (number % 3 == 0) stages.committer().wait_for(Ticket{number});
  }
  EXPECT_EQ(stages.committer().wait_for(Ticket{kEpochs})->totals.links, kEpochs - 1);
}

}  // namespace
}  // namespace freshet
