#include "pipelines/lexicons/compile.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "engine/language/wordnet_folder.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::lexicons {
namespace {

Compilation compile_lists(const std::string& source, const Lemmatizer& lemmatizer) {
  Compilation result;
  LexiconBuilder graph;
  const auto node_of = [&](const std::string& word) -> std::optional<std::uint32_t> {
    if (!is_one_token(word)) {
      if (result.phrases++ == 0) result.first_phrase = word;
      return std::nullopt;
    }
    const std::string lemma = lemmatizer.lemma(to_nfc(word));
    return lemma.empty() ? std::nullopt : std::optional(graph.node(lemma));
  };
  read_word_lists(source, [&](std::span<const std::string> words) {
    const auto head = words.size() > 1 ? node_of(words.front()) : std::nullopt;
    if (!head) return;
    for (const std::string& word : words.subspan(1)) {
      const auto neighbor = node_of(word);
      if (!neighbor) continue;
      graph.add(*head, *neighbor, 1);
      graph.add(*neighbor, *head, 1);
    }
  });
  result.lexicon = {name_of_source(source), std::move(graph).finish()};
  return result;
}

}  // namespace

std::string name_of_source(const std::string& source) {
  if (source == "-") return "stdin";
  if (find_wordnet(source)) return kBuiltInWordNet;
  std::filesystem::path path = std::filesystem::path(source).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  return path.filename();
}

Compilation compile_lexicon(const std::string& source, const Lemmatizer& lemmatizer) {
  if (source == kBuiltInWordNet) {
    if (!lemmatizer.is_english()) throw UsageError("the built-in WordNet is English, and the store is not");
    return {built_in_wordnet(lemmatizer)};
  }
  if (const auto folder = find_wordnet(source)) return {compile_wordnet(read_wordnet(*folder), lemmatizer)};
  Compilation result = compile_lists(source, lemmatizer);
  if (Lexicon(result.lexicon.graph).size() == 0) {
    throw InputError(fmt::format(
        "{}: no line joins two different words that the store counts; write a word and its synonyms on each line{}",
        source, result.phrases == 0 ? "" : fmt::format(" ('{}' is not one word)", result.first_phrase)));
  }
  return result;
}

}  // namespace freshet::lexicons
