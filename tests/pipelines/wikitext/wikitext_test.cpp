#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "pipelines/formats/web_page.hpp"
#include "pipelines/wikitext/page.hpp"

namespace freshet::input {
namespace {

using Titles = std::vector<std::string>;

const Site kAnySite;

Article page(std::string_view wikitext, const Site& site = kAnySite) {
  return to_article({.id = "1", .title = "Page", .wikitext = wikitext}, site);
}

/// With "/" between its lines.
std::string text_of(const Article& article) {
  std::string text = article.text;
  std::ranges::replace(text, '\n', '/');
  return text;
}

std::string text(std::string_view wikitext) { return text_of(page(wikitext)); }
Titles links(std::string_view wikitext) { return page(wikitext).links_out; }

TEST(Wikitext, ALinkLeavesItsLabel) {
  EXPECT_EQ(text("[[otter]]s in a [[Reed bed#Wildlife|''reed'' bed]]"), "otters in a reed bed");
  EXPECT_EQ(links("[[otter]]s in a [[ Reed bed#Wildlife |bed]], [[#Diet]]"), (Titles{"otter", "Reed bed"}));
  EXPECT_EQ(links("[[AT&amp;T]] [[Caf%C3%A9]] [[CSI: Miami]]"), (Titles{"AT&T", "Café", "CSI: Miami"}));
}

TEST(Wikitext, CategoriesAndOtherLanguagesLeaveNothing) {
  EXPECT_EQ(text("Otters.[[Category:Mammals|O]][[de:Otter]][[zh-min-nan:Thoah]]"), "Otters.");
  EXPECT_EQ(text("See [[:Category:Mammals]] and [[wikt:otter|otter]]."), "See Category:Mammals and otter.");
  EXPECT_EQ(links("[[Category:Mammals]][[de:Otter]][[wikt:otter]]"), Titles{});
}

TEST(Wikitext, APictureLeavesItsCaption) {
  const Article article = page("A[[File:Dawn.jpg|thumb|200px|alt=Mist|A [[heron]] by a [[River|stream]]|left]]B");
  EXPECT_EQ(text_of(article), "A/A heron by a stream/B");
  EXPECT_EQ(article.links_out, (Titles{"heron", "River"}));
  EXPECT_EQ(text("<gallery>\nFile:A.jpg|An [[otter]]\nB.jpg\n</gallery>"), "An otter");
}

TEST(Wikitext, NamespacesGoByTheirLocalAndEnglishNames) {
  Site site;
  site.add_namespace(Site::kCategoryNamespace, "Categoria");
  EXPECT_EQ(text_of(page("Lontra[[categoria:Mammiferi]][[Category:X]][[Immagine:A.JPG|destra]]", site)), "Lontra");
}

TEST(Wikitext, CategoriesBecomeTags) {
  EXPECT_EQ(page("A[[category:river_animals|O]][[:Category:Not]][[Category:]]").tags, Titles{"River animals"});
  EXPECT_EQ(page("A[[分类:河流]]", Site("first-letter", "zh")).tags, Titles{"河流"});
}

TEST(Wikitext, PictureOptionsAreThoseOfTheWikisLanguage) {
  const auto caption = [](const char* language, const std::string& arguments) {
    return text_of(page("[[File:A.jpg|" + arguments + "]]", Site("first-letter", language)));
  };
  EXPECT_EQ(caption("tr", "Kule|küçükresim|200pik|dikey 1.2|bağlantı=X|thumb"), "Kule");
  EXPECT_EQ(caption("uk", "Вежа|міні|справа|200x100пкс"), "Вежа");
  EXPECT_EQ(caption("zh", "塔|缩略图|200像素|左"), "塔");
  for (const char* kept : {"Mini", "links", "Top", "1984", "E=mc2", "upright piano", "page 3 of a letter"}) {
    EXPECT_EQ(caption("en", std::string("thumb|") + kept + "|left|alt = A|"), kept);
  }
}

TEST(Wikitext, OneLanguageVariantIsKept) {
  EXPECT_EQ(text("-{zh-hant:印表機; zh-hans:打印机;}-和-{zh-tw:[[軟體]];zh-hk:軟件}-"), "打印机和軟體");
  EXPECT_EQ(text("A-{H|zh-cn:出租车;zh-tw:計程車}--{T|题}--{河流}--{R|a:b}--{A|sr-ec:реч;sr-el:reč}-"), "A河流a:bреч");
  EXPECT_EQ(text("-{zh-hans;zh-hant|字}- -{巨集=>zh-cn:宏}- {{nowrap|-{-{a; b}-}-}} x-{{nowrap|y}}-z"),
            "字 巨集 a; b x-y-z");
}

TEST(Wikitext, TemplatesFollowTheRulesOfTheWikisLanguage) {
  const auto in = [](const char* language, std::string_view wikitext) {
    return text_of(page(wikitext, Site("first-letter", language)));
  };
  EXPECT_EQ(in("en", "{{Birth_date|df=y|1879|3|14}}, {{HMS|Badger|1901|6}}, {{w|Lumber|timber}}, {{lang-de|Haus}}"),
            "14 March 1879, HMS Badger, timber, Haus");
  EXPECT_EQ(in("fr", "le {{date|14|juillet|1789}}, {{unité|35|km}}, {{s|XIX}}"),
            "le 14 juillet 1789, 35 km, XIXe siècle");
  EXPECT_EQ(in("uk", "{{ДН|9|3|1814}}, {{нп|Видра|видри|en|Otter}}"), "9 березня 1814, видри");
  EXPECT_EQ(in("en", "A{{s|XIX}}"), "A");
  EXPECT_EQ(links("{{ill|Otter|de|Fischotter|lt=otters}}"), Titles{"Otter"});
}

TEST(Wikitext, AWebLinkLeavesItsLabel) {
  EXPECT_EQ(text("[https://example.org/a?b=c The site] or http://example.org/x, [1]"), "The site or  [1]");
}

TEST(Wikitext, TemplatesGoUnlessTheyCarryWords) {
  EXPECT_EQ(text("A{{Infobox|x={{nested|[[y]]}}\n|z={{{1}}}}}B"), "AB");
  EXPECT_EQ(text("{{formatnum:4200}} homes, {{convert|35|km|mi}}, {{lang|fr|{{nowrap|la loutre}}}}"),
            "4200 homes, 35 km, la loutre");
}

TEST(Wikitext, ReferencesCommentsAndFormulasGo) {
  EXPECT_EQ(text("A<ref name=x>note {{cite}}</ref>B<ref name=x />C<!-- }} -->D<MATH>x}}</math>E__TOC__"), "ABCDE");
}

TEST(Wikitext, HeadingsListsAndQuotesKeepTheirWords) {
  EXPECT_EQ(text("== Diet ==\n* '''fish'''\n#: ''crabs''\n----\nl'''amour''"), "Diet/fish/crabs/l'amour");
  EXPECT_EQ(text("<span style=\"x\">a</span>b<br/>c &lt; d&nbsp;e &eacute;&#233; 1 < 2"), "ab/c < d e éé 1 < 2");
  EXPECT_EQ(text("<nowiki>[[a]] {{b}}</nowiki>"), "[[a]] {{b}}");
}

TEST(Wikitext, ATableLeavesItsCells) {
  EXPECT_EQ(text("{| class=\"wikitable\"\n|+ Fruit\n! scope=col | Name !! Month\n|- bgcolor=red\n"
                 "| align=left | [[Quince|quince]] || May\n|\n{| border=1\n| inner\n|}\n| outer\n|}\nAfter"),
            "Fruit/Name/Month/quince/May/inner/outer/After");
}

TEST(Wikitext, ARedirectHasATargetAndNoText) {
  EXPECT_EQ(page(" #redirect: [[Reed bed#Wildlife|x]] {{R}} words").redirect_to, "Reed bed");
  EXPECT_EQ(page("#RINVIA[[Lontra]] words").text, "");
  EXPECT_EQ(to_article({.wikitext = "#OHJAUS [[Saukko]]", .is_redirect = true}, Site()).redirect_to, "Saukko");
  EXPECT_EQ(page("# [[Otter]]").redirect_to, "");
}

// Any search that started again at each opening would take minutes on these.
TEST(Wikitext, ManyUnclosedOpeningsCostNoTextAfterThem) {
  for (const std::string_view opening :
       {"{{", "{{a|", "[[", "[[a|", "[[File:a.png|", "<ref>", "<ref ", "<!--", "<gallery>", "<nowiki>", "[http://a ",
        "a'''", "&", "__A", "-{", "-{zh-cn:a;", "-{{{a|}-", "\n{|\n|"}) {
    std::string wikitext = "First ";
    for (int count = 0; count < 100'000; ++count) wikitext += opening;
    const Article article = page(wikitext + "\n\nLast [[otter]].");
    EXPECT_TRUE(article.text.starts_with("First") && article.text.ends_with("Last otter.")) << opening;
    EXPECT_EQ(article.links_out, Titles{"otter"}) << opening;
  }
}

TEST(Html, APageLeavesItsProseAndItsLinksWithinTheWiki) {
  Article article;
  render_html(R"(<head><title>T</title></head><p>A <a rel="mw:WikiLink" href="./Reed_bed" title="a>b">bed</a>)"
              R"(<sup class="mw-ref"><sup>1</sup>2</sup> &amp; <a href="https://x.org">more</a></p><p>B</p>)",
              article);
  EXPECT_EQ(text_of(article), "A bed & more/B");
  EXPECT_EQ(article.links_out, Titles{"Reed_bed"});
}

}  // namespace
}  // namespace freshet::input
