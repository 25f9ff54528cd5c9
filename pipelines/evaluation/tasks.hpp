#pragma once

#include <span>
#include <string>

#include "engine/io/delimited_text.hpp"
#include "freshet/evaluate.hpp"
#include "pipelines/evaluation/subject.hpp"

namespace freshet::evaluation {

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

}  // namespace freshet::evaluation
