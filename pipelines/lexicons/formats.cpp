#include "pipelines/lexicons/formats.hpp"

#include "engine/io/decoding.hpp"
#include "engine/io/delimited_text.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::lexicons {
namespace {

/// Enough lines to tell a file's format.
constexpr std::size_t kSampleBytes = 16 << 10;
constexpr std::string_view kPpdbSeparator = " ||| ";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  for (const std::string_view start : starts) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

void visit_all(const Neighbors& lexicon, const WordListVisitor& visit) {
  for (const auto& [head, neighbors] : lexicon) {
    std::vector<std::string> words{head};
    words.insert(words.end(), neighbors.begin(), neighbors.end());
    visit(words);
  }
}

}  // namespace

Neighbors read_ppdb(LineReader& lines) {
  Neighbors lexicon;
  while (auto line = lines.next()) {
    const auto next_field = [&] {
      const std::string_view field = line->substr(0, line->find(kPpdbSeparator));
      line->remove_prefix(std::min(field.size() + kPpdbSeparator.size(), line->size()));
      return trim(field);
    };
    if (next_field().empty() && line->empty()) continue;
    const std::string_view phrase = next_field();
    const std::string_view paraphrase = next_field();
    if (paraphrase.empty()) lines.fail("a rule of PPDB has the form '[TAG] ||| phrase ||| paraphrase ||| ...'");
    if (!trim(*line).ends_with("||| Exclusion")) lexicon[std::string(phrase)].emplace(paraphrase);
  }
  return lexicon;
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
  LineReader lines(std::move(bytes));
  if (sample.find("] ||| ") != std::string::npos) return visit_all(read_ppdb(lines), visit);
  read_list(lines, sample, visit);
}

}  // namespace freshet::lexicons
