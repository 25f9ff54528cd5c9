#include "pipelines/lexicons/word_lists.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "engine/io/decoding.hpp"
#include "engine/language/built_in.hpp"
#include "engine/language/wordnet_folder.hpp"
#include "freshet/errors.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/wordnet/derive.hpp"
#include "pipelines/lexicons/formats.hpp"

namespace freshet::lexicons {
namespace {

void read_graph(Bytes compiled, const WordListVisitor& visit) {
  const Lexicon graph(compiled);
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    std::vector<std::string> words{std::string(graph.lemma(node))};
    for (const Lexicon::Edge edge : graph.edges(node)) words.emplace_back(graph.lemma(edge.node));
    visit(words);
  }
}

void read_folder(const std::filesystem::path& folder, const WordListVisitor& visit) {
  if (const auto wordnet = find_wordnet(folder)) {
    return read_graph(wordnet::derive_graph(read_wordnet(*wordnet)), visit);
  }
  const std::filesystem::path index = folder / "luIndex.xml";
  if (!exists(index)) {
    throw InputError(
        fmt::format("{}: the folder has neither WordNet's data.noun nor FrameNet's luIndex.xml", folder.string()));
  }
  read_lexicon_file(open_bytes(index), visit);
}

}  // namespace

void read_word_lists(const std::string& source, const WordListVisitor& visit) {
  if (source == kBuiltInWordNet) return read_graph(built_in_tables().graph, visit);
  if (std::filesystem::is_directory(source)) return read_folder(source, visit);
  read_lexicon_file(open_bytes(source), visit);
}

}  // namespace freshet::lexicons
