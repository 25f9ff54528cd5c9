#include "engine/language/compile.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "engine/language/built_in.hpp"
#include "engine/language/word_files.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/wordnet/derive.hpp"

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

template <class Contents>
Contents read_file(const std::string& path, const char* option, const char* keywords, Contents (*read)(LineReader&)) {
  if (!std::filesystem::exists(path)) {
    throw UsageError(fmt::format("{} takes {} or a file, and there is no file '{}'", option, keywords, path));
  }
  LineReader lines(path);
  return read(lines);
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
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    nodes[word] = builder.node(lemmatizer.lemma(words.lemma(word)));
  }
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    for (const auto& [other, weight] : words.edges(word)) {
      if (nodes[word] != nothing && nodes[other] != nothing) builder.add(nodes[word], nodes[other], weight);
    }
  }
  return std::move(builder).finish();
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
  const Blob table = method == LemmaMethod::kTable
                         ? read_file(lemmas, "--lemmas", "wordnet, snowball, none", read_lemma_table)
                         : Blob();
  std::optional<std::vector<std::string>> listed;
  if (stop_words == "none") {
    listed.emplace();
  } else if (stop_words != "default") {
    listed = read_file(stop_words, "--stop-words", "none", read_stop_words);
    if (listed->empty()) throw InputError(stop_words + ": there are no stop words; for none, give --stop-words none");
  }
  const bool built_in = primary == "en" && method != LemmaMethod::kTable;
  return Lemmatizer::compile(primary, method, built_in ? built_in_tables().morphology : Bytes(table), listed);
}

CompiledLexicon compile_wordnet(const wordnet::Database& database, const Lemmatizer& lemmatizer) {
  return {"wordnet", graph_over_lemmas(wordnet::derive_graph(database), lemmatizer),
          wordnet::derive_senses(database, wordnet::derive_morphology(database))};
}

CompiledLexicon built_in_wordnet(const Lemmatizer& lemmatizer) {
  const BuiltInTables tables = built_in_tables();
  return {"wordnet", graph_over_lemmas(tables.graph, lemmatizer), Blob(tables.senses.begin(), tables.senses.end())};
}

}  // namespace freshet
