// The list of questions, with their parameters.

#include "apps/questions/answers.hpp"
#include "apps/questions/names.hpp"
#include "apps/questions/question.hpp"

namespace freshet::questions {
namespace {

using Kind = Parameter::Kind;

Parameter required(std::string name, std::string help) {
  return {.name = std::move(name), .help = std::move(help), .required = true};
}

Parameter one_of(std::string name, std::string help, std::vector<std::string> choices) {
  return {.name = std::move(name), .help = std::move(help), .choices = std::move(choices)};
}

std::vector<std::string> word_and_article_spaces() {
  std::vector<std::string> names = names_of<WordSpace>();
  for (const ArticleSpace space : {ArticleSpace::kGraph, ArticleSpace::kTfidf}) names.emplace_back(name_of(space));
  return names;
}

std::vector<Question> list_questions() {
  const Parameter word = required("word", "A word, in any of its forms.");
  const Parameter title{"title", "The title of an article, or of a redirect to it."};
  const Parameter id{"id", "The id of an article."};
  const Parameter count{"n", "How many results; 10 by default.", Kind::kNumber};
  const Parameter exact{"exact", "Score every vector in full, instead of shortlisting first.", Kind::kFlag};
  const Parameter block{"block", "Words to keep out of the answer, in any form.", Kind::kTexts};
  const Parameter space = one_of("space", "The word vectors; retrofit by default.", names_of<WordSpace>());
  const Parameter pos = one_of("pos", "Only nouns, verbs, adjectives or adverbs.", names_of<PartOfSpeech>());
  return {
      {.name = "info",
       .summary = "Show what a store holds, and how fresh it is.",
       .payload = "articles",
       .answer = answer_info},
      {.name = "word",
       .summary = "Show a word's lemma and counts.",
       .parameters = {word},
       .labels = {"word"},
       .payload = "count",
       .answer = answer_word},
      {.name = "neighbors",
       .summary = "List the words nearest to a word.",
       .parameters = {word, count, space, pos, exact, block},
       .labels = {"word"},
       .payload = "results",
       .answer = answer_neighbors},
      {.name = "similarity",
       .summary = "Score how alike two words or texts are.",
       .parameters = {required("a", "A word or a whole text."), required("b", "Another."), space},
       .labels = {"a", "b"},
       .payload = "score",
       .answer = answer_similarity},
      {.name = "analogy",
       .summary = "Complete \"A is to B as C is to ...\".",
       .parameters = {required("a", "A word, such as man."), required("b", "What it is to, such as king."),
                      required("c", "The word to carry that over to, such as woman."), count, space, pos, exact, block},
       .labels = {"a", "b", "c"},
       .payload = "results",
       .answer = answer_analogy},
      {.name = "related",
       .summary = "List the articles nearest to an article or a text.",
       .parameters = {title,
                      id,
                      {"text", "A text, in place of an article."},
                      count,
                      one_of("space", "The article vectors; graph by default.", names_of<ArticleSpace>()),
                      exact},
       .labels = {"id", "title"},
       .payload = "results",
       .answer = answer_related},
      {.name = "concepts",
       .summary = "List the articles that a text evokes, with the words behind each.",
       .parameters = {required("text", "A word or a whole text."), count,
                      one_of("space", "Without the link graph, by default, or with it.", {"esa", "esa-graph"})},
       .payload = "results",
       .answer = answer_concepts},
      {.name = "substitute",
       .summary = "List words that could stand for one word of a sentence.",
       .parameters = {required("text", "A sentence with one word in [brackets]."),
                      {"start", "In place of brackets: the first byte of the word.", Kind::kNumber},
                      {"end", "In place of brackets: the byte after the word.", Kind::kNumber},
                      {"lemma", "The word's lemma; found by default."},
                      {"id", "A label that a row of a batch repeats."},
                      count,
                      one_of("pos", "The word's part of speech; guessed by default.", names_of<PartOfSpeech>()),
                      one_of("method", "How to choose; ranked by default.", names_of<SubstitutionMethod>()),
                      block},
       .labels = {"id"},
       .payload = "results",
       .answer = answer_substitute},
      {.name = "vector",
       .summary = "Print the vector of a word, a text or an article.",
       .parameters = {{word.name, word.help},
                      {"text", "A text. With one word in [brackets], that word's vector in this context."},
                      title,
                      id,
                      one_of("space", "The vectors; by default retrofit for words and graph for articles.",
                             word_and_article_spaces())},
       .labels = {"word", "id", "title"},
       .payload = "vector",
       .answer = answer_vector},
  };
}

}  // namespace

std::span<const Question> all_questions() {
  static const std::vector<Question> kQuestions = list_questions();
  return kQuestions;
}

}  // namespace freshet::questions
