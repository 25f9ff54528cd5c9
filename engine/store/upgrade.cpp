// All that is known of format 1. Its texts have tokens and sentence breaks but no gaps, its lemmas fold case alike in
// every language, and its basis is in half precision.

#include <set>

#include "engine/store/analysis.hpp"
#include "engine/store/contents.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

/// Stands between the last word of a sentence and the first of the next, and is in no dictionary.
constexpr FormId kSentenceEnd = kNo<FormId>;
/// Format 1 copied the built-in WordNet into each store.
constexpr std::uint64_t kHashOfBuiltInSenses = 0xcecd91dc21bb4ca9;

// A user's table of lemmas, compiled again with each word in today's normal form.
Blob respelt(Bytes table, const Orthography& orthography) {
  PackedReader reader(table);
  const StringTable words(reader);
  const auto word = [&](std::uint32_t number) { return orthography.normal_form(words[number]); };
  MorphologyBuilder builder;
  for (std::uint32_t number = 0; const Morphology::Entry& entry : reader.array<Morphology::Entry>()) {
    const std::string text = word(number++);
    for (const PartOfSpeech pos : kPartsOfSpeech) builder.add_lemma(text, pos, entry.weight(pos));
    builder.add_flag(text, static_cast<Morphology::Entry::Flag>(entry.flags));
  }
  for (const auto& row : reader.array<Morphology::Inflection>())
    builder.add_form(word(row.form), word(row.lemma), row.tag);
  return builder.finish();
}

class Format1Contents final : public StoreContents {
 public:
  explicit Format1Contents(SharedState state)
      : StoreContents(std::move(state)),
        language_(upgrade_language(StoreContents::language())),
        lemmatizer_(language_, resolve_exactly) {}

  Bytes language() const override { return language_; }
  bool is_words_only(const Record& record) const override { return record.is_article(); }

  CompiledLexicon lexicon(const AttachedLexicon& attached) const override {
    CompiledLexicon lexicon = StoreContents::lexicon(attached);
    if (hash64(lexicon.senses) == kHashOfBuiltInSenses) {
      lexicon = built_in_wordnet(lemmatizer_);
      lexicon.name = attached.name;
      return lexicon;
    }
    lexicon.graph = renamed(Lexicon(lexicon.graph), [&](std::string_view old) {
      const std::set<std::string> lemmas = lemmas_for(old);
      const std::string normal = lemmatizer_.orthography().normal_form(old);
      return lemmas.contains(normal) ? normal : *lemmas.begin();
    });
    return lexicon;
  }

  RemovedWords removed_words() const override {
    RemovedWords removed;
    for (const std::string& old : state().removed_words) removed.merge(lemmas_for(old));
    return removed;
  }

  std::string text(TextId id) const override {
    const auto [place, row] = state().texts.locate(id);
    const Segment& segment = *state().texts.segments()[place].segment;
    const std::span<const TextRow> ends = segment.bounds(row);
    const Section forms = segment.file()->section(raw(SegmentSection::kForms));
    FormDecoder decode;
    std::string text;
    for (const FormId form : decode(forms.read(ends[0].forms, ends[1].forms - ends[0].forms))) {
      if (form != kSentenceEnd && !text.empty() && text.back() != '\n') text += ' ';
      text += form == kSentenceEnd ? "\n" : state().catalogue.forms().text(form);
    }
    return text;
  }

  Basis basis() const override {
    const Views& views = state().views;
    const auto part = [&](BasisPart which) { return views.table(ViewTable::kBasis).find(raw(which)).value(); };
    const auto scales = array_of<float>(part(BasisPart::kSlotScales));
    const auto halves = array_of<Half>(part(BasisPart::kHalfComponents));
    std::vector<float> components(halves.size());
    scale(halves, 1, components);
    Basis basis{{scales.begin(), scales.end()}};
    basis.components.assign(Matrix<const float>{components.data(), scales.size(), views.width()});
    return basis;
  }

 private:
  // What the forms of an old lemma count as today; never none. The lemma alone cannot tell: "Işık" was "işık" and is
  // now "ışık".
  std::set<std::string> lemmas_for(std::string_view old) const {
    std::set<std::string> lemmas = lemmas_of_forms(state().catalogue, old, lemmatizer_);
    if (lemmas.empty()) lemmas.insert(lemmatizer_.orthography().normal_form(old));
    return lemmas;
  }

  Blob language_;
  Lemmatizer lemmatizer_;
};

}  // namespace

SharedContents contents_of(SharedState state) {
  if (state->format == 1) return std::make_shared<const Format1Contents>(std::move(state));
  return std::make_shared<const StoreContents>(std::move(state));
}

Blob upgrade_language(Bytes format_1_tables) {
  PackedReader reader(format_1_tables);
  const std::string_view language = text_of(reader.bytes());
  const auto method = object_of<LemmaMethod>(reader.bytes());
  const bool has_built_in_stop_words = object_of<bool>(reader.bytes());
  const StringTable stop_words(reader);
  [[maybe_unused]] const StringTable elisions(reader);

  const Blob lemma_table = method == LemmaMethod::kTable ? respelt(reader.bytes(), Orthography(language)) : Blob();
  if (has_built_in_stop_words) return compile_tables(language, method, lemma_table, std::nullopt);
  std::vector<std::string> listed;
  for (std::uint32_t i = 0; i < stop_words.size(); ++i) listed.emplace_back(stop_words[i]);
  return compile_tables(language, method, lemma_table, listed);
}

}  // namespace freshet
