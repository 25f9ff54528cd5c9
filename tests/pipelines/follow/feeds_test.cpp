#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "freshet/errors.hpp"
#include "pipelines/follow/event_stream.hpp"
#include "pipelines/follow/feed.hpp"
#include "pipelines/follow/session.hpp"

namespace freshet::mediawiki {
namespace {

using Events = std::vector<Event>;
using Changes = std::vector<Change>;

const Time kTime{std::chrono::seconds(1767225601)};

Notice read_fields(const std::string& fields, const std::string& domain = "en.wikipedia.org") {
  return read_event(R"({"meta": {"dt": "2026-01-01T00:00:01.250Z", "domain": ")" + domain + "\"}, " + fields + "}");
}

TEST(EventParser, GivesTheSameEventsWhereverTheBytesAreSplit) {
  const std::string bytes =
      "\xEF\xBB\xBFid: 1\r\ndata: 水獺\r\ndata:  two\r\n\r\n: comment\rdata\r\rid:2\n\ndata: 𐌰\n\n";
  const Events expected = {{"1", "水獺\n two"}, {"1", ""}, {"2", "𐌰"}};
  for (std::size_t split = 0; split <= bytes.size(); ++split) {
    EventParser parser;
    Events events = parser.feed(bytes.substr(0, split));
    for (const Event& event : parser.feed(bytes.substr(split))) events.push_back(event);
    EXPECT_EQ(events, expected) << "split at " << split;
  }
}

TEST(EventParser, GivesNoEventBeforeItsBlankLine) {
  EXPECT_EQ(EventParser().feed("id: 1\ndata: a\n\nid: 2\ndata: b\n"), (Events{{"1", "a"}}));
}

TEST(EventParser, RefusesAnEndlessLineOrEvent) {
  const std::string half(EventParser::kMaxEventBytes / 2, 'a');
  for (const std::string& piece : {half + "a", "data: " + half + "\n"}) {
    EventParser parser;
    parser.feed(piece);
    EXPECT_THROW(parser.feed(piece), InputError);
  }
}

TEST(Notices, APageChangeThatMovesNamesBothTitlesWithTheirNamespaces) {
  const Notice notice =
      read_fields(R"("wiki_id": "enwiki", "page_change_kind": "move", "revision": {"rev_id": 5000000004},
      "page": {"page_title": "Mill_pond", "namespace_id": 0},
      "prior_state": {"page": {"page_title": "Draft:Mill_pond", "namespace_id": 118}})");
  EXPECT_EQ(notice.wiki, "enwiki");
  EXPECT_EQ(notice.changes, (Changes{{"Mill pond", 0, kTime, 5000000004}, {"Draft:Mill pond", 118, kTime}}));
}

TEST(Notices, ARecentChangeThatMovesNamesBothTitles) {
  const Notice notice = read_fields(R"("wiki": "enwiki", "type": "log", "log_type": "move", "log_action": "move",
      "title": "Draft:Weir", "namespace": 118, "log_params": {"target": "Weir", "noredir": "0"})");
  EXPECT_EQ(notice.changes, (Changes{{"Draft:Weir", 118, kTime}, {"Weir", std::nullopt, kTime}}));
}

TEST(Notices, ARecentChangeThatDeletesExpectsNoPage) {
  const Notice notice = read_fields(R"("wiki": "enwiki", "type": "log", "log_type": "delete", "log_action": "delete",
      "title": "Weir", "namespace": 0, "log_params": [])");
  EXPECT_EQ(notice.changes, (Changes{{"Weir", 0, kTime, 0, true}}));
}

TEST(Notices, CanariesAndChangesOfCategoriesNameNoPage) {
  const std::string page = R"("wiki": "enwiki", "title": "Weir", "namespace": 0, "type": )";
  EXPECT_EQ(read_fields(page + R"("edit")").changes.size(), 1);
  EXPECT_EQ(read_fields(page + R"("edit")", "canary").changes, Changes());
  EXPECT_EQ(read_fields(page + R"("categorize")").changes, Changes());
}

TEST(Notices, AnEventOfAnotherShapeIsRefused) {
  for (const char* data : {"", "[]", "{\"meta\": 1}", "{\"meta\": {\"dt\": \"soon\"}}"}) {
    EXPECT_THROW(read_event(data), InputError) << data;
  }
  EXPECT_THROW(read_fields(R"("page": {"page_title": 7})"), InputError);
}

TEST(ParseTime, ReadsEverySpellingThatCanMeanOnlyOneMoment) {
  for (const char* text : {"2026-01-31t12:00:00z", "2026-01-31 12:00:00 UTC", " 2026-1-31 12:00 ", "20260131120000",
                           "20260131T120000Z", "2026-01-31T13:00:00.5+01:00"}) {
    EXPECT_EQ(format_time(parse_time(text)), "2026-01-31T12:00:00Z") << text;
  }
  for (const char* text : {"01/02/2026", "2026", "2026-02-30", "1767225600", "2026-01-31 1:00 PM"}) {
    EXPECT_THROW(parse_time(text), InputError) << text;
  }
}

TEST(Contact, OneThatWouldAddAHeaderIsRefused) {
  EXPECT_THROW(http::Client({.contact = "me\r\nCookie: a"}), UsageError);
}

TEST(Login, APasswordFollowsNoRedirectToAnotherHostOrOutOfHttps) {
  EXPECT_TRUE(http::is_same_site("http://wiki.example/api.php", "https://wiki.example:8443/w/api.php"));
  EXPECT_FALSE(http::is_same_site("https://wiki.example/api.php", "http://wiki.example/api.php"));
  EXPECT_FALSE(http::is_same_site("https://wiki.example/api.php", "https://other.example/api.php"));
}

TEST(Watermark, ItWaitsForTheTopicThatIsBehindUntilThatFallsSilent) {
  using namespace std::chrono_literals;
  Watermark watermark(kTime);
  const Time later = kTime + 72h;
  watermark.note({.time = later, .topic = "codfw"}, "");
  EXPECT_EQ(watermark.time(), kTime);
  watermark.note({.time = kTime + 5s, .topic = "eqiad"}, "");
  for (std::uint64_t event = 1; event < Watermark::kIdleEvents; ++event)
    watermark.note({.time = later, .topic = "codfw"}, "");
  EXPECT_EQ(watermark.time(), kTime + 5s);
  watermark.note({.time = later, .topic = "codfw"}, "");
  EXPECT_EQ(watermark.time(), later);
}

TEST(Watermark, ACanaryNeitherMovesItNorHoldsItBack) {
  using namespace std::chrono_literals;
  Watermark watermark(kTime);
  watermark.note({.time = kTime + 5s, .topic = "codfw", .is_canary = true}, "");
  EXPECT_EQ(watermark.time(), kTime);
  watermark.note({.time = kTime + 9s, .topic = "eqiad"}, R"([{"topic": "codfw", "timestamp": 1767225606000}])");
  EXPECT_EQ(watermark.time(), kTime + 9s);
}

class CredentialsFile : public testing::Test {
 protected:
  ~CredentialsFile() override { std::filesystem::remove(path_); }

  Credentials read(const std::string& text) {
    std::ofstream(path_) << text;
    return read_credentials(path_);
  }

 private:
  std::string path_ = testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
};

TEST_F(CredentialsFile, IsReadHoweverItWasSaved) {
  for (const char* text : {"A b@bot\nx:y\n", "\xEF\xBB\xBF\r\nA b@bot \r\n\r\nx:y", "A b@bot: x:y\n"}) {
    const Credentials credentials = read(text);
    EXPECT_EQ(credentials.name, "A b@bot");
    EXPECT_EQ(credentials.password, "x:y");
  }
}

TEST_F(CredentialsFile, IsRefusedUnlessItHoldsOneNameAndOnePassword) {
  for (const char* text : {"", "secret\n", "name: A\npassword: secret\n"}) EXPECT_THROW(read(text), InputError);
}

}  // namespace
}  // namespace freshet::mediawiki
