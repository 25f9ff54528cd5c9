#include "apps/cli/commands.hpp"
#include "apps/cli/question_command.hpp"

namespace freshet::cli {
namespace {

QuestionCommand::BatchReader lines_of(const char* parameter) {
  return [parameter](const std::string& path) { return read_lines(path, parameter); };
}

}  // namespace

void declare_questions(Command& program) {
  QuestionCommand(program, "info").examples({"freshet info wiki", "freshet info wiki --json | jq .articles"});
  QuestionCommand(program, "word").positionals({"word"}).examples({"freshet word wiki otters"});
  QuestionCommand(program, "neighbors", QuestionCommand::Source::kStoreOrVectors)
      .positionals({"word"})
      .batch("--words", "Ask about each line of a file.", lines_of("word"))
      .options({"n", "space", "pos", "exact", "block"})
      .examples({"freshet neighbors wiki otter", "freshet neighbors wiki run --pos v --space dense -n 5",
                 "freshet neighbors glove.6B.300d.txt otter"});
  QuestionCommand(program, "similarity")
      .positionals({"a", "b"})
      .batch("--pairs", "Score the first two columns of each row of a file.", read_pairs)
      .options({"space"})
      .examples({"freshet similarity wiki otter beaver",
                 "freshet similarity wiki 'a flood in spring' 'the river burst its banks' --space esa",
                 "freshet similarity wiki --pairs pairs.tsv --json"});
  QuestionCommand(program, "analogy")
      .positionals({"a", "b", "c"})
      .options({"n", "space", "pos", "exact", "block"})
      .examples({"freshet analogy wiki France French Italy --space dense"});
  QuestionCommand(program, "related")
      .positionals({"title"})
      .batch("--titles", "Ask about each line of a file.", lines_of("title"))
      .options({"id", "text", "n", "space", "exact"})
      .examples({"freshet related wiki Otter", "freshet related wiki --id 12 --space tfidf",
                 "freshet related wiki --text 'mammals that fish in rivers'"});
  QuestionCommand(program, "concepts")
      .positionals({"text"})
      .options({"n", "space"})
      .examples({"freshet concepts wiki 'a rocket carried astronauts to the Moon'"});
  QuestionCommand(program, "substitute")
      .positionals({"text"})
      .batch("--items",
             "Answer each JSON line of a file: id, text, and start and end in UTF-8 bytes; lemma and pos are optional.",
             read_items)
      .options({"n", "pos", "method", "block"})
      .examples({"freshet substitute wiki 'a [bright] student'", "freshet substitute wiki --items items.jsonl --json"});
  QuestionCommand(program, "vector")
      .positionals({"word"})
      .options({"text", "title", "id", "space"})
      .examples({"freshet vector wiki otter", "freshet vector wiki --title Otter --json",
                 "freshet vector wiki --text 'the [bank] of the river'"});
}

}  // namespace freshet::cli
