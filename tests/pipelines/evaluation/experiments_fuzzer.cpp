// The readers of vectors, test sets, answers and edge lists. The first byte picks one.

#include <cstdint>

#include "engine/io/memory_source.hpp"
#include "freshet/errors.hpp"
#include "pipelines/evaluation/substitution_items.hpp"
#include "pipelines/evaluation/tasks.hpp"
#include "pipelines/export/edge_list.hpp"
#include "pipelines/export/vector_file.hpp"

namespace freshet::evaluation {
namespace {

constexpr std::string_view kVectors = "a 1 0\nb 0 1\nc 1 1\nd -1 2\n";
constexpr std::string_view kDocuments = "a b\nb c\nc d\nd\n";
constexpr std::string_view kGold = "a.n 1 :: b 2;c 1;\n";

std::unique_ptr<Lookahead> source_of(std::string_view text) {
  return std::make_unique<Lookahead>(std::make_unique<MemorySource>(std::string(text)));
}

tables::Table table_of(std::string_view text) {
  LineReader lines(source_of(text));
  return tables::read_table(lines, tables::Encoding::kUtf8);
}

TestScore score(std::string_view text) {
  LineReader lines(source_of(text));
  const auto [kind, table, names] = read_test_file(lines);
  const KeyedVectors known = vectors::read_vector_file(source_of(kVectors)).vectors;
  const auto subject = file_subject(known);
  switch (kind) {
    case Kind::kWordPairs:
      return score_similarity(*subject, table, names);
    case Kind::kContextPairs:
      return score_contexts(*subject, table);
    case Kind::kChoices:
      return score_choice(*subject, table);
    case Kind::kAnalogies:
      return score_analogies(*subject, table);
    case Kind::kLabelledSentences:
      return score_sentiment(*subject, table, table, table);
    case Kind::kDocumentRatings:
      return score_documents(*subject, table, table_of(kDocuments));
    case Kind::kDocuments:
      return score_documents(*subject, table_of("0 1 0.5\n"), table);
    case Kind::kSubstitutionItems:
      return score_substitution(*subject, read_json_items(table));
    case Kind::kSubstitutionGold:
      return score_substitution(*subject, read_gold_items(table));
    case Kind::kSubstitutionSentences:
      break;
  }
  std::vector<Item> items = read_gold_items(table_of(kGold));
  add_xml_sentences(items, table);
  return score_substitution(*subject, items);
}

/// A store in which every name of one character is an article.
std::optional<links::Found> find_article(const ArticleName& name) {
  if (name.text.size() != 1) return std::nullopt;
  return links::Found{ArticleId{name.text[0] % 8U}, name.text == "R"};
}

void read(char reader, std::string_view text) {
  if (reader == 'V') {
    const KeyedVectors vectors = vectors::read_vector_file(source_of(text)).vectors;
    if (!vectors.words.empty()) neighbors(vectors, vectors.words.back(), {});
  } else if (reader == 'A') {
    score_answers(read_gold_items(table_of(kGold)), read_answers(table_of(text)));
  } else if (reader == 'L') {
    LineReader lines(source_of(text));
    links::read_edge_list(lines, find_article, std::nullopt);
  } else {
    score(text);
  }
}

}  // namespace
}  // namespace freshet::evaluation

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  try {
    if (!input.empty()) freshet::evaluation::read(input.front(), input.substr(1));
  } catch (const freshet::InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
