#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

#include "engine/language/built_in.hpp"
#include "engine/language/language.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/language/lexicon.hpp"

namespace freshet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_lemmas(const Language& language, std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [written, lemma] : cases) EXPECT_EQ(language->lemma(written), lemma) << written;
}

TEST(English, InflectionsCountAsTheirLemma) {
  expect_lemmas(Language("en"), {{"otters", "otter"},
                                 {"Otters", "otter"},
                                 {"mice", "mouse"},
                                 {"cities", "city"},
                                 {"bought", "buy"},
                                 {"running", "run"},
                                 {"saw", "see"},
                                 {"years", "year"},
                                 {"buildings", "building"},
                                 {"otter's", "otter"},
                                 {"otter’s", "otter"}});
}

TEST(English, WordsThatOnlyLookInflectedAreTheirOwn) {
  expect_lemmas(Language("en"), {{"C++", "c++"},
                                 {"C#", "c#"},
                                 {"MP3", "mp3"},
                                 {"x86", "x86"},
                                 {"US", "us"},
                                 {"AIDS", "aids"},
                                 {"James", "james"},
                                 {"bed", "bed"},
                                 {"building", "building"},
                                 {"owner", "owner"},
                                 {"news", "news"},
                                 {"species", "species"},
                                 {"Wales", "wales"},
                                 {"cans", "cans"}});
}

TEST(English, StopWordsNumbersAndLettersCountAsNothing) {
  const Language english("en");
  for (const char* word : {"the", "The", "us", "it's", "don't", "we’ll", "1984", "٣", "21st", "x", "É"}) {
    EXPECT_EQ(english->lemma(word), "") << word;
  }
  EXPECT_EQ(english->lemma("水"), "水");
}

TEST(English, WithoutLemmasOrStopWordsOnlyCaseIsFolded) {
  expect_lemmas(Language(compile_language("en", "none", "none")), {{"Otters", "otters"}, {"The", "the"}});
}

TEST(Snowball, FormsShareAStemAndStopWordsGo) {
  struct Case {
    const char *code, *one, *many, *stop_word;
  };
  for (const auto& [code, one, many, stop_word] :
       {Case{"it", "gatto", "Gatti", "della"}, Case{"de", "Haus", "Häuser", "daß"},
        Case{"fr", "cheval", "chevaux", "Les"}, Case{"es", "libro", "libros", "según"},
        Case{"ru", "книга", "Книгами", "Что"}, Case{"pt", "gato", "gatos", "não"},
        Case{"nl", "boek", "boeken", "het"}}) {
    const Language language(code);
    EXPECT_NE(language->lemma(one), "") << code;
    EXPECT_EQ(language->lemma(one), language->lemma(many)) << code;
    EXPECT_EQ(language->lemma(stop_word), "") << code;
    for (const auto word : stop_words_of(code)) EXPECT_EQ(normal_form(word), word) << "could never match";
  }
}

TEST(Snowball, AnElidedArticleIsNoPartOfTheWord) {
  const Language italian("it");
  EXPECT_EQ(italian->lemma("Dell’acqua"), italian->lemma("acqua"));
  const Language french("fr");
  EXPECT_EQ(french->bare("l'école"), "école");
  EXPECT_EQ(french->bare("aujourd'hui"), "aujourd'hui");
  EXPECT_EQ(french->lemma("qu'il"), "");
}

TEST(Snowball, AStemThatSpellsAStopWordStays) { EXPECT_EQ(Language("it")->lemma("pera"), "per"); }

TEST(Languages, HaveOneCodeHoweverTheyAreNamed) {
  for (const char* name : {"it", "IT", "it-CH", "it_IT.UTF-8", "ita", "Italian"}) {
    EXPECT_EQ(primary_language(name), "it");
  }
  EXPECT_EQ(primary_language("ger"), "de");
  EXPECT_EQ(primary_language("simple"), "en");
  EXPECT_EQ(primary_language("zh-min-nan"), "zh");
  EXPECT_EQ(default_lemmas("ja"), "none");
}

TEST(Languages, AMethodThatTheyLackIsRefused) {
  EXPECT_THROW(compile_language("it", "wordnet", "default"), UsageError);
  EXPECT_THROW(compile_language("ja", "snowball", "default"), UsageError);
  EXPECT_THROW(compile_language("en", "wordnett", "default"), UsageError);
  EXPECT_THROW(compile_language("itallian", "none", "default"), UsageError);
}

constexpr const char* kTable = "gatti\tgatto\tNOUN\nandò\tandare\tVERB\nbelle\tbello\tADJ\n";

TEST(LemmaTable, GivesLemmasAndPartsOfSpeech) {
  const Language italian = Language::italian_table(std::string(kTable) + "nello\tin\tADP\n");
  expect_lemmas(italian, {{"Gatti", "gatto"}, {"andò", "andare"}, {"cani", "cani"}, {"nello", ""}});
  EXPECT_TRUE(italian->can_be("andare", PartOfSpeech::kVerb));
  EXPECT_FALSE(italian->can_be("andare", PartOfSpeech::kNoun));
}

TEST(LemmaTable, AnAmbiguousFormIsItsOwnLemmaOrElseTheFirst) {
  expect_lemmas(Language::italian_table("porta portare V\nporta porta N\nporti porto N\nporti portare V\n"),
                {{"porta", "porta"}, {"porti", "porto"}});
}

TEST(LemmaTable, IsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "\xEF\xBB\xBFgatti\tgatto\tNOUN\r\n\r\nandò\tandare\tVERB\r\nbelle\tbello\tADJ",
           "belle bello ADJ\ngatti  gatto noun\nandò andare VERB\n",
           "Lemmi;;\n\nForm;Lemma;POS\n\"gatti\";gatto;NOUN\nandò;andare;VERB\nbelle;bello;ADJ\n;;\n",
           "lemma,part of speech,form\ngatto,NOUN,Gatti\nandare,VERB,andò\nbello,ADJ,belle\n",
       }) {
    EXPECT_TRUE(lemma_table(text) == lemma_table(kTable)) << text;
  }
}

TEST(LemmaTable, AFaultIsNamedWithItsLine) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {std::string(kTable) + "cani\n", "memory:4: the row needs a form and a lemma"},
           {"gatti NOUN gatto\nandò VERB andare\n", "form pos lemma"},
           {"gatti gatto N\nand\xF2 andare V\n", "memory:2"},
           {"\n", "no rows"}}) {
    EXPECT_THAT([table = text] { lemma_table(table); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(StopWords, AreReadFromAnyPlainList) {
  for (const char* text : {"the\nof\n", "\xEF\xBB\xBFThe\r\n\r\nOF", "the, of", "Stop words\n\nword\nthe\nof\n",
                           "# mine\nthe | article\nof  # preposition\n", "[\"the\", \"of\"]", "['the', 'of']"}) {
    LineReader lines = lines_of(text);
    EXPECT_THAT(read_stop_words(lines), ElementsAre("the", "of")) << text;
  }
}

TEST(StopWords, OfAUserReplaceTheLanguagesAndCoverEveryForm) {
  const std::vector<std::string> listed{"otter", "us"};
  expect_lemmas(Language(Lemmatizer::compile("en", LemmaMethod::kWordNet, built_in_tables().morphology, listed)),
                {{"Otters", ""}, {"US", ""}, {"the", "the"}});
}

using Edges = std::map<std::pair<std::string, std::string>, float>;

TEST(Lexicon, HoldsTheSummedEdgesInBothDirections) {
  std::mt19937 random(3);
  LexiconBuilder builder;
  Edges expected;
  for (int i = 0; i < 2000; ++i) {
    const std::string a = std::to_string(random() % 60);
    const std::string b = std::to_string(random() % 60);
    const float weight = static_cast<float>(1 + random() % 1000) / 100;
    builder.add(builder.node(a), builder.node(b), weight);
    if (a != b) expected[{a, b}] += weight;
  }
  const Blob compiled = std::move(builder).finish();
  const Lexicon graph(compiled);
  Edges forward;
  Edges backward;
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    const std::string lemma(graph.lemma(node));
    for (const auto [other, weight] : graph.edges(node)) forward[{lemma, std::string(graph.lemma(other))}] = weight;
    for (const auto [other, weight] : graph.dependents(node)) {
      backward[{std::string(graph.lemma(other)), lemma}] = weight;
    }
  }
  EXPECT_EQ(forward, backward);
  ASSERT_EQ(graph.edge_count(), expected.size());
  for (const auto& [edge, weight] : expected) EXPECT_NEAR(forward[edge], weight, 0.02 * weight);
}

TEST(WordNet, JoinsSynonymsButNeitherAntonymsNorSlurs) {
  const Lexicon graph(built_in_tables().graph);
  const auto pull = [&](std::string_view word, std::string_view neighbor) {
    for (const auto [node, weight] : graph.edges(graph.find(word).value())) {
      if (graph.lemma(node) == neighbor) return weight;
    }
    return 0.0F;
  };
  EXPECT_GT(pull("car", "automobile"), pull("car", "gondola"));
  EXPECT_GT(pull("car", "gondola"), 0);
  EXPECT_EQ(pull("hot", "cold"), 0);
  EXPECT_EQ(pull("black", "negro"), 0);
}

}  // namespace
}  // namespace freshet
