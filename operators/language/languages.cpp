#include "operators/language/languages.hpp"

#include <fmt/format.h>
#include <libstemmer.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <new>

#include "freshet/errors.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

std::string code_of_english_name(std::string_view name) {
  for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    icu::UnicodeString display;
    std::string text;
    icu::Locale(*code).getDisplayLanguage(icu::Locale::getEnglish(), display).toUTF8String(text);
    if (to_lower(text) == name) return *code;
  }
  throw UsageError(fmt::format("'{}' is not a language; give a code such as en, it or de", name));
}

using Stemmer = std::unique_ptr<sb_stemmer, decltype([](sb_stemmer* stemmer) { sb_stemmer_delete(stemmer); })>;

Stemmer new_stemmer(std::string_view language) {
  return Stemmer(sb_stemmer_new(std::string(language).c_str(), "UTF_8"));
}

struct WordLists {
  std::string_view language;
  std::string_view elisions;
  std::string_view stop_words;
};

constexpr WordLists kWordLists[] = {
    {"en", "",
     "about above after again against all also although am among an and another any are as at be because been before "
     "being below between both but by can could did do does doing during each either for from further had has have "
     "having he her here hers herself him himself his how however if in into is it its itself just many may me might "
     "more most much must my no nor not of off on once only onto or other our ours out over own same shall she should "
     "since so some such than that the their theirs them themselves then there these they this those though through "
     "thus to too under until up upon us very was we were what when where whether which while who whom whose why will "
     "with within without would you your yours"},
    {"it", "l un d c m n s t v gl all agl coll dall dagl dell degl nell negl sull sugl quest quell anch com dov senz",
     "il lo la gli le un uno una di da in con su per tra fra ad al allo alla ai agli alle del dello della dei degli "
     "delle dal dallo dalla dai dagli dalle nel nello nella nei negli nelle col coi sul sullo sulla sui sugli sulle "
     "contro senza dopo durante verso presso ed od ma se che perché come quando mentre anche però quindi né non più "
     "molto già ancora solo così dove qui io tu lui lei egli ella esso essa essi esse noi voi loro mi ti si ci vi ne "
     "li me te sé mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri "
     "vostre questo questa questi queste quel quello quella quelli quei quegli quelle ciò chi cui quale quali quanto "
     "quanta quanti quante tutto tutta tutti tutte ogni altro altra altri altre alcuni alcune essere è sono sei siamo "
     "siete ero eri era eravamo eravate erano fui fu fummo furono sarò sarai sarà saremo sarete saranno sarei sarebbe "
     "sarebbero sia siano fossi fosse fossero essendo avere aver ho hai ha abbiamo avete hanno avevo avevi aveva "
     "avevamo avevate avevano ebbi ebbe ebbero avrò avrai avrà avremo avrete avranno avrei avrebbe avrebbero abbia "
     "abbiano avessi avesse avessero avendo avuto sto stai sta stiamo stanno stava stavano viene vengono venne può"},
    {"de", "",
     "der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem keinen ich du er sie es "
     "wir ihr mich dich sich mir dir ihm ihn ihnen uns euch man mein meine meiner meines meinem meinen dein deine "
     "deiner deines deinem deinen sein seine seiner seines seinem seinen ihre ihrer ihres ihrem ihren unser unsere "
     "unserer unseres unserem unseren euer eure dies diese dieser dieses diesem diesen jene jener jenes jenem jenen "
     "jede jeder jedes jedem jeden welche welcher welches welchem welchen solche solcher solchen alle aller alles "
     "allem allen andere anderer anderes anderem anderen einige einiger einigen dessen deren denen wer was wo wie "
     "warum etwas nichts selbst ab an am ans auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne "
     "seit über um unter von vom vor während wegen zu zum zur zwischen und oder aber sondern denn dass weil wenn als "
     "ob obwohl damit sowie also auch da dabei dann dazu doch dort hier jedoch jetzt nicht noch nun nur schon sehr so "
     "wieder zwar bin bist ist sind seid war warst waren wäre gewesen haben habe hast hat habt hatte hatten hätte "
     "werden werde wirst wird wurde wurden würde würden worden kann können konnte könnte muss müssen musste soll "
     "sollen sollte will wollen wollte"},
    {"fr", "l d j m n s t c qu jusqu lorsqu puisqu quoiqu",
     "le la les un une des du de au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos leur "
     "leurs je tu il elle on nous vous ils elles me te se moi toi lui eux soi en qui que quoi dont où quel quelle "
     "quels quelles lequel laquelle celui celle ceux celles ceci cela ça tout toute tous toutes chaque même autre "
     "autres dans par pour sur sous avec sans chez entre vers contre depuis pendant avant après et ou mais donc ni car "
     "si comme quand lorsque puis ainsi alors aussi ne pas plus très ici là être suis es est sommes êtes sont étais "
     "était étions étiez étaient fut furent serai sera serons serez seront serais serait seraient soit soient été "
     "étant avoir ai as avons avez ont avais avait avions aviez avaient eut eurent aurai aura aurons aurez auront "
     "aurais aurait auraient ait aient eu ayant peut"},
    {"es", "",
     "el la lo los las un una uno unos unas al del de en con sin por para sobre entre hasta desde hacia ante contra "
     "durante según tras ni pero sino que porque aunque si como cuando donde mientras no sí ya más muy también tanto "
     "así yo tú él ella ello nosotros nosotras vosotros vosotras ellos ellas usted ustedes me te se nos os le les mí "
     "ti mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra suyo suya este esta esto estos estas "
     "ese esa eso esos esas aquel aquella aquellos quien quienes cual cuales cuyo cuya qué todo toda todos todas otro "
     "otra otros otras cada algo algunos algunas mucho muchos nada ser soy eres es somos sois son era eras éramos eran "
     "fui fue fuimos fueron será serán sería serían sea sean fuera sido siendo estar estoy estás está estamos están "
     "estaba estaban estuvo esté haber he has ha hemos habéis han hay había habían hubo habrá habría haya hubiera "
     "tengo tiene tenemos tienen tenía tuvo puede"},
    {"pt", "d",
     "os as um uma uns umas ao aos às de do da dos das em no na nos nas num numa por pelo pela pelos pelas para com "
     "sem sobre entre até desde após ou mas nem que se como quando onde porque não já mais muito também só eu tu ele "
     "ela nós vós eles elas você vocês me te lhe lhes meu minha meus minhas teu tua seu sua seus suas nosso nossa "
     "nossos nossas dele dela deles delas este esta estes estas esse essa esses essas aquele aquela isto isso aquilo "
     "quem qual todo toda todos todas outro outra outros outras ser sou é somos são era eram fui foi foram será seria "
     "seja fosse sido sendo estar estou está estamos estão estava estavam esteve ter tenho tem temos têm tinha tinham "
     "teve há havia houve"},
    {"nl", "l d",
     "de het een ik jij je hij zij ze wij we jullie mij me hem haar ons hen hun zich men mijn jouw uw zijn onze deze "
     "dit die dat wie wat welke alle alles andere geen iets niets aan bij door in met na naar om onder op over te "
     "tegen tot tussen uit van voor zonder en of maar want omdat als dan toen dus al daar er hier hoe meer niet nog nu "
     "ook toch waar wel zo ben bent is was waren geweest heb hebt heeft hebben had hadden word wordt worden werd "
     "werden kan kunnen kon moet moeten zal zullen zou wil"},
    {"ru", "",
     "а и но или либо да же ли бы не ни что чтобы как когда если хотя потому также тоже то так там тут здесь где куда "
     "уже ещё еще только даже очень более вот ну нет в во на с со к ко у о об от до из за по под над при про для без "
     "через между перед после около я меня мне мной ты тебя тебе тобой он его ему им нём нем него нему ним она её ее "
     "ей ею неё нее ней оно мы нас нам нами вы вас вам вами они их ими них ними себя себе собой мой моя моё мои твой "
     "наш наша наши ваш свой своя своё свое свои своего своей своих своим свою этот эта это эти этого этой этом этому "
     "этим этих эту тот та те того той том тому тем тех ту такой такая такие кто кого чего чем какой какая который "
     "которая которое которые которого которой котором которых которым которую весь вся всё все всего всей всех всем "
     "всю сам другой быть был была было были есть буду будет будут может можно"},
};

std::vector<std::string_view> listed(std::string_view language, std::string_view WordLists::*field) {
  const auto* lists = std::ranges::find(kWordLists, language, &WordLists::language);
  std::vector<std::string_view> words;
  for (std::string_view rest = lists == std::end(kWordLists) ? "" : lists->*field; !rest.empty();) {
    words.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(rest.size(), words.back().size() + 1));
  }
  return words;
}

}  // namespace

std::string primary_language(std::string_view code) {
  std::string language = to_lower(code.substr(0, code.find_first_of("-_")));
  if (is_listed(language, "simple nostalgia test test2")) return "en";
  if (language.size() < 2 || language.size() > 3) language = code_of_english_name(language);
  // Snowball knows "ita" and "ger" too. The others stay, since Wikipedia's "als" is not the standard's.
  if (language.size() == 3 && has_stemmer(language)) {
    language = icu::Locale::createCanonical(language.c_str()).getLanguage();
  }
  return language == "nb" || language == "nn" ? "no" : language;
}

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_one_token(std::string_view entry) {
  return std::ranges::all_of(
      entry, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '\'' || c == '+' || c == '#'; });
}

bool has_stemmer(std::string_view language) { return new_stemmer(language) != nullptr; }

std::string stem(std::string_view language, std::string_view word) {
  // A stemmer works in a buffer of its own, so each thread keeps the one that it used last.
  thread_local std::string last_language;
  thread_local Stemmer stemmer;
  if (!stemmer || last_language != language) {
    stemmer = new_stemmer(language);
    last_language = language;
    if (!stemmer) throw Error(fmt::format("this build of libstemmer has no stemmer for '{}'", language));
  }
  const sb_symbol* result =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (result == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(sb_stemmer_length(stemmer.get()))};
}

std::vector<std::string_view> stop_words_of(std::string_view language) {
  return listed(language, &WordLists::stop_words);
}

std::vector<std::string_view> elisions_of(std::string_view language) { return listed(language, &WordLists::elisions); }

}  // namespace freshet
