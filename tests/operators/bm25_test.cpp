#include "operators/bm25.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace freshet {
namespace {

using Positions = std::vector<std::uint32_t>;

class Cursor : public testing::Test {
 protected:
  // Mostly small, but often too large for one byte.
  std::uint32_t some_step() { return 1 + static_cast<std::uint32_t>(random_() % (random_() % 8 == 0 ? 300 : 3)); }

  void write_list(std::size_t texts) {
    model_.clear();
    list_.clear();
    PostingWriter writer;
    for (std::uint32_t row = some_step() - 1; model_.size() < texts; row += some_step()) {
      const std::uint32_t count = some_step();
      writer.add(row, count);
      for (std::uint32_t position = 0; model_[row].size() < count;) {
        const std::uint32_t gap = some_step();
        model_[row].push_back(position += gap);
        writer.add_position_gap(gap);
      }
    }
    writer.take(list_);
  }

  std::mt19937 random_{3};
  std::map<std::uint32_t, Positions> model_;
  Blob list_;
};

TEST_F(Cursor, GivesTheRowsCountsAndPositionsThatWereWrittenHoweverItMoves) {
  for (const std::size_t texts : {1, 31, 32, 33, 64, 700, 700, 700, 700}) {
    for (const bool has_skips : {false, true}) {
      write_list(texts);
      const PostingReader reader(list_);
      PostingCursor cursor(reader, has_skips ? std::make_shared<SkipList>(reader) : nullptr);
      while (cursor.row() != PostingCursor::kEnd) {
        PostingReader here = cursor.reader();
        Positions positions(cursor.count());
        for (std::uint32_t& position : positions) position = here.position();
        ASSERT_EQ(positions, model_.at(cursor.row()));

        const std::uint32_t target = cursor.row() + some_step() * some_step() - 1;
        if (auto next = model_.find(cursor.row()); random_() % 2 == 0) {
          cursor.read_until(target, [&](std::uint32_t row, std::uint32_t count) {
            EXPECT_EQ(row, next->first);
            EXPECT_EQ(count, next++->second.size());
          });
          ASSERT_EQ(next, model_.lower_bound(target));
        } else {
          cursor.advance(target);
        }
        const auto reached = model_.lower_bound(target);
        ASSERT_EQ(cursor.row(), reached == model_.end() ? PostingCursor::kEnd : reached->first);
      }
    }
  }
}

}  // namespace
}  // namespace freshet
