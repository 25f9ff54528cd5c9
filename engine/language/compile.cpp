#include "engine/language/compile.hpp"

#include <fmt/format.h>

#include "engine/language/built_in.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/language/lexicon.hpp"

namespace freshet {
namespace {

LemmaMethod method_named(const std::string& lemmas, const std::string& language) {
  if (lemmas == "none") return LemmaMethod::kNone;
  if (lemmas == "wordnet") {
    if (language == "en") return LemmaMethod::kWordNet;
    throw UsageError(fmt::format("WordNet has lemmas for English only; for '{}' use --lemmas {} or a file", language,
                                 default_lemmas(language)));
  }
  if (lemmas == "snowball") {
    if (has_stemmer(language)) return LemmaMethod::kSnowball;
    throw UsageError(fmt::format("Snowball has no stemmer for '{}'; use --lemmas none or a file", language));
  }
  return LemmaMethod::kTable;
}

/// A graph over dictionary words, as one over what a store counts them as.
Blob graph_over_lemmas(Bytes graph, const Lemmatizer& lemmatizer) {
  // These methods count a dictionary word as itself.
  if (lemmatizer.method() == LemmaMethod::kWordNet || lemmatizer.method() == LemmaMethod::kNone) {
    return {graph.begin(), graph.end()};
  }
  const Lexicon words(graph);
  LexiconBuilder builder;
  const std::uint32_t nothing = builder.node("");
  std::vector<std::uint32_t> nodes(words.size());
  for (std::uint32_t word = 0; word < words.size(); ++word)
    nodes[word] = builder.node(lemmatizer.lemma(words.lemma(word)));
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    for (const auto& [other, weight] : words.edges(word)) {
      if (nodes[word] != nothing && nodes[other] != nothing) builder.add(nodes[word], nodes[other], weight);
    }
  }
  return std::move(builder).finish(LexiconBuilder::Repeats::kSum);
}

}  // namespace

std::string default_lemmas(const std::string& language) {
  const std::string primary = primary_language(language);
  if (primary == "en") return "wordnet";
  return has_stemmer(primary) ? "snowball" : "none";
}

Blob compile_language(const std::string& language, const std::string& lemmas, const std::string& stop_words) {
  const std::string primary = primary_language(language);
  const LemmaMethod method = method_named(lemmas, primary);
  if (method == LemmaMethod::kTable || (stop_words != "default" && stop_words != "none")) {
    throw UsageError("files of lemmas and stop words cannot be read yet");
  }
  std::optional<std::vector<std::string>> listed;
  if (stop_words == "none") listed.emplace();
  return Lemmatizer::compile(primary, method, primary == "en" ? built_in_tables().morphology : Bytes(), listed);
}

CompiledLexicon built_in_wordnet(const Lemmatizer& lemmatizer) {
  const BuiltInTables tables = built_in_tables();
  return {"wordnet", graph_over_lemmas(tables.graph, lemmatizer), Blob(tables.senses.begin(), tables.senses.end())};
}

}  // namespace freshet
