#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/io/delimited_text.hpp"
#include "pipelines/evaluation/subject.hpp"
#include "pipelines/formats/json_value.hpp"

namespace freshet::evaluation {

/// A sentence of a lexical substitution task.
struct Item {
  std::string id;
  Target target;
  /// How many annotators gave each substitute, spelt as in the file.
  std::map<std::string, double> gold;
};

/// A system's answer to one item.
struct Guesses {
  std::vector<std::string> words;  ///< Best first.
  std::size_t best_count = 1;      ///< How many of them share the score `best`.
};

using Answers = std::map<std::string, Guesses>;

// These two return only the items that count: those with at least two responses, proper names aside.

/// From JSON Lines with id, lemma, pos, text, start, end and gold.
std::vector<Item> read_json_items(const tables::Table& lines);
/// From lines "lemma.pos id :: substitute count;...", which have no sentences.
std::vector<Item> read_gold_items(const tables::Table& lines);

/// From an object with text, start and end.
MarkedText marked_text(const input::JsonValue& object);

/// Gives each item its sentence from SemEval's XML, which is not well formed.
void add_xml_sentences(std::span<Item> items, const tables::Table& xml);

/// From rows of an id and guesses, or lines "lemma.pos id :: a;b" (best) and "lemma.pos id ::: a;b" (out of ten).
Answers read_answers(const tables::Table& lines);

/// Recall by the measures best, best-mode, oot and oot-mode, as the official script of SemEval-2007 computes them.
TestScore score_answers(std::span<const Item> items, const Answers& answers);

/// The recall of a subject's ten guesses, and the generalised average precision of its ranking of given candidates.
TestScore score_substitution(const Subject& subject, std::span<const Item> items);

}  // namespace freshet::evaluation
