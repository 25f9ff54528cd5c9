#include "operators/substitution/inflector.hpp"

#include <algorithm>
#include <tuple>

#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

using english::Form;

/// Whether "have", "be" or an article comes before, with nothing but adverbs between.
bool wants_participle(const Sentence& sentence) {
  for (std::size_t i = 0;; ++i) {
    const std::string word = sentence.before[i];
    if (is_listed(word,
                  "have has had having hasn't haven't hadn't am is are was were be been being isn't aren't "
                  "wasn't weren't get gets got a an the") ||
        word.ends_with("'ve") || word.ends_with("'s")) {
      return true;
    }
    if (!word.ends_with("ly") &&
        !is_listed(word, "not never already also just ever often always since long now then")) {
      return sentence.after[0] == "by";
    }
  }
}

Form verb_form(const Morphology& morphology, const Sentence& sentence, std::string_view form, std::string_view lemma) {
  const bool is_past = form == english::inflect(morphology, lemma, Form::kPast);
  const bool is_participle = form == english::inflect(morphology, lemma, Form::kPastParticiple);
  if (form == lemma) {  // "Put" is its own past, and "come" its own participle.
    if (is_participle && is_listed(sentence.before[0], "have has had is are was were be been")) {
      return Form::kPastParticiple;
    }
    return is_past && is_listed(sentence.before[0], "he she it") ? Form::kPast : Form::kBase;
  }
  if (is_past != is_participle) return is_past ? Form::kPast : Form::kPastParticiple;
  if (form.ends_with("ing")) return Form::kPresentParticiple;
  if (form.ends_with('s')) return Form::kThirdPerson;
  if (is_listed(form, "am are")) return Form::kBase;
  return wants_participle(sentence) ? Form::kPastParticiple : Form::kPast;
}

Form form_of(const Morphology& morphology, const Sentence& sentence, std::string_view form, const Usage& usage) {
  std::string_view lemma = usage.lemma;
  if (usage.pos == PartOfSpeech::kVerb) {
    return verb_form(morphology, sentence, form.substr(0, form.find(' ')), lemma.substr(0, lemma.find(' ')));
  }
  if (form == lemma || !usage.pos) return Form::kBase;
  if (usage.pos == PartOfSpeech::kNoun) return Form::kPlural;
  if (form.ends_with("st")) return Form::kSuperlative;
  return form.ends_with("er") || form == "worse" ? Form::kComparative : Form::kBase;
}

/// "US" and "MP3" are in capitals however calm the writer.
bool is_shouted(std::string_view written) {
  return written.size() > 2 && written == to_upper(written) &&
         written.find_first_of("0123456789+#") == std::string_view::npos;
}

std::string with_capitals_of(std::string_view written, const std::string& word) {
  if (written == to_lower(written)) return word;
  if (is_shouted(written)) return to_upper(word);
  return written == capitalize(written) ? capitalize(word) : word;
}

std::size_t common_ending(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

}  // namespace

Inflector::Inflector(const Lemmatizer& lemmatizer, const Sentence& sentence, Usage usage)
    : lemmatizer_(&lemmatizer), usage_(std::move(usage)), written_(lemmatizer.bare(sentence.target)) {
  if (sentence.target.starts_with(written_)) possessive_ = sentence.target.substr(written_.size());
  form_ = form_of(lemmatizer.morphology(), sentence, normal_form(written_), usage_);
}

std::string Inflector::operator()(std::string_view lemma) const {
  const std::string word = lemmatizer_->has_english_morphology()
                               ? english::inflect(lemmatizer_->morphology(), lemma, form_)
                               : listed_form(lemma);
  return with_capitals_of(written_, word) + possessive_;
}

/// The form that a user's table tags like the target. Where tags are coarse, the ending has to tell.
std::string Inflector::listed_form(std::string_view lemma) const {
  const Morphology& morphology = lemmatizer_->morphology();
  const std::string target = normal_form(written_);
  if (target == usage_.lemma) return std::string(lemma);
  const auto readings = morphology.lemmas_of(target);
  const auto likeness = [&](const Morphology::Inflection& row) {
    const std::string_view form = morphology.word(row.form);
    const bool same_tag = std::ranges::count(readings, row.tag, &Morphology::Inflection::tag) > 0;
    return std::tuple(same_tag, row.pos() == usage_.pos, form != lemma, common_ending(form, target));
  };
  const auto forms = morphology.forms_of(lemma);
  const auto best = std::ranges::max_element(forms, {}, likeness);
  return std::string(best != forms.end() && best->pos() == usage_.pos ? morphology.word(best->form) : lemma);
}

}  // namespace freshet
