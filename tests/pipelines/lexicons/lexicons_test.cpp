#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/io/memory_source.hpp"
#include "freshet/errors.hpp"
#include "operators/wordnet/database.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::lexicons {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Each list, with bars between its words.
std::vector<std::string> lists_in(std::string text) {
  std::vector<std::string> lists;
  read_lexicon_file(std::make_unique<Lookahead>(std::make_unique<MemorySource>(std::move(text))),
                    [&](const WordList& list) {
                      if (list.words.size() > 1) lists.push_back(fmt::format("{}", fmt::join(list.words, "|")));
                    });
  return lists;
}

TEST(List, IsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "car auto motor\nbig large\n",
           "\uFEFFcar  auto motor \r\n\r\nbig large",
           "car\u00A0auto motor\u00A0\nbig large\n",
           "# mine\ncar\tauto\tmotor\nbig\tlarge\t\n",
           "Synonyms,,\nword,synonym1,synonym2\n\"car\",\"auto\",motor\nbig,large,\n,,\n",
           "id,Synonyms,Word,Remarks\n1,\"auto, motor\",car,see: Ford\n2,large,big,\n",
           "word1\tword2\tword3\tscore\ncar\tauto\tmotor\t0.9\nbig\tlarge\t\t0.8\n",
           "word,synonyms\ncar,auto,motor\nbig,large\n",
           "word synonyms\ncar auto motor\nbig large\n",
           "word,similar,Remarks\ncar,\"auto, motor\",checked\nbig,large,checked\n",
           "word synonym synonym Remarks\ncar auto motor to check\nbig large\n",
           "synonym1;synonym2;synonym3;Notes\ncar;auto;motor;checked\nbig;large;;checked\n",
           "car\tauto\tmotor\tRemarks\nbig\tlarge\t\tchecked\n",
           "sep=;\ncar; auto; motor\nbig; large\n",
           "car => auto, motor\nbig => large\n",
           "car: auto, motor\nbig: large\n",
           "car\tauto, motor\nbig\tlarge\n",
       }) {
    EXPECT_THAT(lists_in(text), ElementsAre("car|auto|motor", "big|large")) << text;
  }
}

TEST(List, KeepsPhrasesWholeBetweenDelimiters) {
  EXPECT_THAT(lists_in("ice cream, gelato\ntv, telly => television\n"),
              ElementsAre("ice cream|gelato", "tv|television", "telly|television"));
}

TEST(List, TakesNoPairOfSynonymsForAHeader) {
  EXPECT_THAT(lists_in("word, term\n"), ElementsAre("word|term"));
  EXPECT_THAT(lists_in("observation, comment, remark\n"), ElementsAre("observation|comment|remark"));
  EXPECT_THAT(lists_in("neighbour, resident\n"), ElementsAre("neighbour|resident"));
  EXPECT_THAT(lists_in("synonym word equivalent\n"), ElementsAre("synonym|word|equivalent"));
}

TEST(Ppdb, GivesParaphrasesButNotExclusions) {
  EXPECT_THAT(lists_in("[JJ] ||| big ||| large ||| p=1 ||| 0-0 ||| Equivalence\n"
                       "[JJ] ||| big ||| small ||| p=1 ||| 0-0 ||| Exclusion\n"
                       "[JJ] ||| big ||| huge ||| p=1 ||| 0-0\n"),
              ElementsAre("big|huge|large"));
}

TEST(FrameNet, JoinsTheWordsOfAFrame) {
  EXPECT_THAT(
      lists_in(
          R"xml(<?xml version="1.0"?><luIndex><lu name="buy.v" frameName="Buy"/><lu name="run.v" frameName="Motion"/>
                          <lu name="purchase_(act).n" frameName="Buy"/></luIndex>)xml"),
      ElementsAre("buy|purchase", "purchase|buy"));
  EXPECT_THAT(lists_in(R"(<frame name="Buy"><lexUnit name="buy.v"/><lexUnit name="get.v"/></frame>)"),
              ElementsAre("buy|get", "get|buy"));
}

TEST(Thesaurus, IsTheSameInAnyEncoding) {
  for (const char* text : {"UTF-8\ncafé|2\n(noun)|bar|tea room\n-|moka\n",
                           "\uFEFFUTF-8\r\ncafé|2\r\n|bar|tea room|\r\n\r\n|(see) moka\r\n",
                           "ISO8859-1\ncaf\xE9|2\n-|bar (fam.)|tea (hot) room\n-|moka(s)\n",
                           "ISO8859-1\ncafé|2\n-|bar|tea room\n-|moka\n"}) {
    EXPECT_THAT(lists_in(text), ElementsAre("café|bar|tea room|moka")) << text;
  }
  EXPECT_THAT(lists_in("KOI8-R\n\xC4\xCF\xCD|1\n|\xC9\xDA\xC2\xC1\n"), ElementsAre("дом|изба"));
}

TEST(Thesaurus, LeavesOutOppositesInsultsAndAffixes) {
  EXPECT_THAT(lists_in("UTF-8\nhund|3\n-|Hund|Tier (Oberbegriff)|Wauwau (ugs.)|Töle (derb)|Katze (Antonym)|Hunde...\n"
                       "-|Schuft|Hund (derb)\n(антоним)|Maus\n"),
              ElementsAre("Hund|Wauwau|Tier"));
}

TEST(LexiconFile, OfAnotherKindOrDamagedIsRefusedWithTheCause) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{R"({"car": ["auto"]})", "this is JSON"},
                                          {"<?xml version=\"1.0\"?><html/>", "luIndex.xml"},
                                          {"UTF-8\n2\nbig|6\ncar|20\n", "give the .dat file"},
                                          {"UTF-8\nbig|2\n-|large\n", "ends after 1 of"},
                                          {"UTF-8\nbig|1\n-|large\n-|great\n", "memory:4"},
                                          {"UTF-8\nbig|1\n-|caf\xE9\n", "memory:3"},
                                          {"<luIndex>\n<lu name=", "line 2"},
                                          {"[NN] ||| car ||| auto ||| p=1\n[NN] ||| bus\n", "memory:2"},
                                          {"car auto\ncaf\xE9 bar\n", "memory:2"},
                                          {"  1 This software and database is being provided", "give the folder"}}) {
    EXPECT_THAT([file = text] { lists_in(file); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

wordnet::Database parse_nouns(const std::string& data) {
  std::map<std::string, std::string> files{
      {"data.noun", data}, {"index.noun", "car n 1 1 @ 1 1 00000001\n"}, {"cntlist.rev", "car%1:06:00:: 1 71\n"}};
  return wordnet::parse_database([&](const std::string& name) { return files[name]; });
}

TEST(WordNetDatabase, GivesSynsetsPointersAndCounts) {
  const auto database = parse_nouns(
      "  1 licence\n00000001 06 n 02 car 0 Motor_Car 0 001 @ 00000002 n 0000 | has wheels\n"
      "00000002 06 n 01 vehicle 0 000 | a disparaging term for it\n");
  ASSERT_EQ(database.synsets.size(), 2);
  EXPECT_EQ(database.synsets[0].members.at(1).word, "motor car");
  EXPECT_EQ(database.synsets[0].pointers.at(0).synset, 1);
  EXPECT_FALSE(database.synsets[0].members[0].offensive);
  EXPECT_TRUE(database.synsets[1].members[0].offensive);
  EXPECT_EQ(database.entries.at(0).senses.at(0).tagged, 71);
}

TEST(WordNetDatabase, NamesAPointerThatLeadsNowhere) {
  EXPECT_THAT([] { parse_nouns("00000001 06 n 01 car 0 001 @ 00000009 n 0000 | has wheels\n"); },
              ThrowsMessage<InputError>(HasSubstr("data.noun:1: there is no synset 00000009")));
}

}  // namespace
}  // namespace freshet::lexicons
