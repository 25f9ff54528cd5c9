#include "operators/random_index.hpp"

#include <gmock/gmock.h>

#include <random>

namespace freshet {
namespace {

using testing::ElementsAre;

std::vector<float> taken(RowAccumulator& row) {
  const auto counters = row.take();
  return {counters.begin(), counters.end()};
}

// These are in every store. If this fails, the hash has changed, and not the test.
TEST(IndexVector, HasItsPinnedPlaces) {
  const auto places = [](std::string_view lemma, std::uint32_t slots) {
    return std::vector{IndexVector::of(lemma, slots).plus, IndexVector::of(lemma, slots).minus};
  };
  EXPECT_THAT(places("otter", 8192), ElementsAre(6602, 4580));
  EXPECT_THAT(places("ёж", 8192), ElementsAre(625, 4541));
  EXPECT_THAT(places("c++", 2048), ElementsAre(422, 489));
}

TEST(RowAccumulator, LeavesAGapOpenAndStopsAtTheWindow) {
  const std::vector text{Context({0, 1}), Context({1, 0}), Context(), Context({1, 2}), Context({2, 0})};
  RowAccumulator row(3, 3, Weighting::kClassic);
  row.add(text, 0, row.weight_for(1));
  EXPECT_THAT(taken(row), ElementsAre(0, 3 + 1, 0, 3, 0, 1));
}

TEST(RowAccumulator, CanTakeTheSentenceAsItsWindow) {
  std::vector text{Context({0, 1}), Context({1, 0}), Context({0, 1}), Context({1, 0}), Context({0, 1})};
  text[1].set_after_break(true);
  text[4].set_after_break(true);
  RowAccumulator row(2, 0, Weighting::kClassic);
  row.add(text, 2, row.weight_for(1));
  EXPECT_THAT(taken(row), ElementsAre(0, 2, 2, 0));
}

TEST(RowAccumulator, DampsRepeatedAndDistantWords) {
  const std::vector text{Context({0, 1}), Context({1, 0}), Context({0, 1})};
  RowAccumulator row(2, 10, Weighting::kDamped);
  EXPECT_EQ(row.weight_for(1), 2 * row.weight_for(4));
  EXPECT_EQ(row.weight_for(1'000'000), 1);
  row.add(text, 0, 1);
  EXPECT_THAT(taken(row), ElementsAre(0, 5, 10, 0));
}

TEST(RowProducts, AreThoseOfEachOccurrencesRow) {
  constexpr std::uint32_t kSlots = 7;
  const std::vector<float> query{3, -1, 4, 1, -5, 9, 2};
  std::mt19937 random(1);
  for (const std::uint32_t window : {0, 1, 10}) {
    RowProducts products(query, window);
    RowAccumulator row(kSlots, window, Weighting::kClassic);
    for (const std::size_t size : {400, 0, 1, 33}) {
      std::vector<Context> text(size);
      for (std::size_t i = 0; i < size; ++i) {
        if (random() % 9 != 0) text[i] = Context(IndexVector::of(std::to_string(random()), kSlots));
        text[i].set_after_break(i < 100 && random() % 8 == 0);
      }
      std::vector<float> expected(size);
      for (std::uint32_t i = 0; i < size; ++i) {
        row.add(text, i, 1);
        const std::vector<float> counters = taken(row);
        for (std::size_t j = 0; j < kSlots; ++j) expected[i] += query[j] * (counters[j] - counters[kSlots + j]);
      }
      const auto found = products.of(text);
      EXPECT_EQ(std::vector(found.begin(), found.end()), expected);
    }
  }
}

TEST(RowAccumulator, NeverWrapsOnOneRepeatedWord) {
  const std::vector text(2 * kMaxWindow + 1, Context({0, 1}));
  RowAccumulator row(2, kMaxWindow, Weighting::kDamped);
  row.add(text, kMaxWindow, row.weight_for(1));
  const float once = taken(row)[1];
  constexpr int kTimes = 1 << 18;
  ASSERT_GT(once * kTimes, 0x1p32);
  for (int i = 0; i < kTimes; ++i) row.add(text, kMaxWindow, row.weight_for(1));
  EXPECT_EQ(taken(row)[1], once * kTimes);
}

}  // namespace
}  // namespace freshet
