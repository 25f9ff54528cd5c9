// The tasks of an evaluation, and how their files are recognised.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "engine/io/delimited_text.hpp"
#include "freshet/evaluate.hpp"
#include "pipelines/evaluation/subject.hpp"
#include "pipelines/formats/json_value.hpp"

namespace freshet::evaluation {

/// What a file holds. Some tasks take several files. task_of() depends on the order.
enum class Kind {
  kWordPairs,
  kContextPairs,
  kChoices,
  kAnalogies,
  kLabelledSentences,
  kDocumentRatings,
  kDocuments,
  kSubstitutionItems,
  kSubstitutionGold,
  kSubstitutionSentences,
};

struct TestFile {
  Kind kind = Kind::kWordPairs;
  tables::Table table;             ///< Without its heading, and never empty.
  std::vector<std::string> names;  ///< Of the columns, if it had a header.
};

/// Tells the kind by content, unless `task` names it. Throws InputError if it is none of them.
TestFile read_test_file(LineReader& lines, std::string_view task = {});

// An InputError that `read` throws about a row gains the row's file and line.
void for_each_row(const tables::Table& lines, const std::function<void(const tables::Row&)>& read);
void for_each_object(const tables::Table& json_lines, const std::function<void(const input::JsonValue&)>& read);

/// Throws InputError if the object lacks the field.
input::JsonValue required(const input::JsonValue& object, std::string_view field);

/// The name of the task that has files of that kind.
std::string_view task_of(Kind kind);

/// Spearman's rho with people's ratings of word pairs. `names` are the columns', if the file had a header.
TestScore score_similarity(const Subject& subject, const tables::Table& pairs, std::span<const std::string> names);

/// The same for words in sentences, from JSON Lines of a score, and of a and b with text, start and end.
TestScore score_contexts(const Subject& subject, const tables::Table& lines);

/// Pearson's r with ratings of document pairs, given as rows "i j rating" or as a square matrix.
TestScore score_documents(const Subject& subject, const tables::Table& ratings, const tables::Table& documents);

/// Accuracy on rows of a target, its synonym and some distractors. A tie or an unknown target or answer is a miss.
TestScore score_choice(const Subject& subject, const tables::Table& questions);

/// Accuracy of 3CosAdd among the 30,000 most frequent words, on the questions that they cover.
TestScore score_analogies(const Subject& subject, const tables::Table& questions);

/// Whether a row is a sentence with the label 0 or 1, or a tree of the Stanford Sentiment Treebank.
bool is_labelled_sentence(const tables::Row& row);

/// Test accuracy of logistic regression on mean word vectors, with its penalty chosen on `dev`.
TestScore score_sentiment(const Subject& subject, const tables::Table& train, const tables::Table& dev,
                          const tables::Table& test);

/// The files of a test collection for search, but for its corpus, which is what the store holds.
struct Collection {
  std::filesystem::path queries;
  std::filesystem::path judgements;
};

/// The collection that a folder holds, or that a file belongs to. Throws InputError for a folder that holds none.
std::optional<Collection> find_collection(const std::string& path);

/// The mean nDCG@10 over the queries that have a relevant document, with the grade as the gain.
TestScore score_search(const Snapshot& snapshot, const Collection& collection);

}  // namespace freshet::evaluation
