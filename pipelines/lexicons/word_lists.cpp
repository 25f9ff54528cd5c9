#include "pipelines/lexicons/word_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/io/decoding.hpp"
#include "engine/io/delimited_text.hpp"
#include "engine/language/built_in.hpp"
#include "engine/language/wordnet_folder.hpp"
#include "freshet/errors.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/text/scanning.hpp"
#include "operators/wordnet/derive.hpp"

namespace freshet::lexicons {
namespace {

void read_graph(Bytes compiled, const WordListVisitor& visit) {
  const Lexicon graph(compiled);
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    std::vector<std::string> words{std::string(graph.lemma(node))};
    for (const Lexicon::Edge edge : graph.edges(node)) words.emplace_back(graph.lemma(edge.node));
    visit({words});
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

/// Enough lines to tell a file's format.
constexpr std::size_t kSampleBytes = 16 << 10;
constexpr std::string_view kPpdbSeparator = " ||| ";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  text.remove_prefix(kSpaces.skip(text));
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// From lines "[NN] ||| phrase ||| paraphrase ||| features ||| alignment ||| entailment", less the antonyms.
Neighbors read_ppdb(LineReader& lines) {
  Neighbors lexicon;
  while (auto line = lines.next()) {
    const auto next_field = [&] { return trim(take_until(*line, kPpdbSeparator)); };
    if (next_field().empty() && line->empty()) continue;
    const std::string_view phrase = next_field();
    const std::string_view paraphrase = next_field();
    if (paraphrase.empty()) lines.fail("a rule of PPDB has the form '[TAG] ||| phrase ||| paraphrase ||| ...'");
    if (!trim(*line).ends_with("||| Exclusion")) lexicon[std::string(phrase)].emplace(paraphrase);
  }
  return lexicon;
}

void visit_all(const Neighbors& lexicon, const WordListVisitor& visit) {
  for (const auto& [head, neighbors] : lexicon) {
    std::vector<std::string> words{head};
    words.insert(words.end(), neighbors.begin(), neighbors.end());
    visit({words});
  }
}

}  // namespace

void read_word_lists(const std::string& source, const WordListVisitor& visit) {
  if (source == kBuiltInWordNet) return read_graph(built_in_tables().graph, visit);
  if (std::filesystem::is_directory(source)) return read_folder(source, visit);
  read_lexicon_file(open_bytes(source), visit);
}

void read_lexicon_file(std::unique_ptr<Lookahead> bytes, const WordListVisitor& visit) {
  bytes = as_utf8(std::move(bytes));
  const std::string sample(bytes->peek(kSampleBytes).substr(0, kSampleBytes));
  if (starts_with_any(sample, {"<?xml", "<luIndex", "<frame "})) return visit_all(read_framenet(*bytes), visit);
  if (starts_with_any(sample, {"{\"", "{\n", "{\r", "[\"", "[[", "[{", "[\n", "[\r"})) {
    bytes->fail("this is JSON; a lexicon has a word and its synonyms on each line");
  }
  if (starts_with_any(sample, {"1 This software and database"})) {
    bytes->fail("this is one file of WordNet's database; give the folder that holds it");
  }
  const ThesaurusFile thesaurus = thesaurus_file(sample);
  if (thesaurus == ThesaurusFile::kIndex) bytes->fail("this is the index of a thesaurus; give the .dat file beside it");
  LineReader lines(std::move(bytes));
  if (thesaurus == ThesaurusFile::kData) return read_thesaurus(lines, visit);
  if (sample.find("] ||| ") != std::string::npos) return visit_all(read_ppdb(lines), visit);
  read_list(lines, sample, visit);
}

}  // namespace freshet::lexicons
