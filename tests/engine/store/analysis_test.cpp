#include "engine/store/analysis.hpp"

#include <gtest/gtest.h>

#include "freshet/snapshot.hpp"
#include "operators/text/titles.hpp"

namespace freshet {
namespace {

TEST(StoredAnalysis, ThatOfAReleasedStoreIsStillTodays) {
  EXPECT_FALSE(is_analysed_otherwise(State::of(Snapshot::open("tests/engine/store/format-2"))));
}

TEST(StoredAnalysis, ATitleGetsNoCapitalThatOnlyNewerUnicodeHas) {
  EXPECT_EQ(normalize_title("ɤ", false), "ɤ");
  EXPECT_EQ(normalize_title("ɣ", false), "Ɣ");
}

}  // namespace
}  // namespace freshet
