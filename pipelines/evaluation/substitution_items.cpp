#include "pipelines/evaluation/substitution_items.hpp"

#include <fmt/format.h>

#include <optional>
#include <string_view>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/evaluation/tasks.hpp"
#include "pipelines/wikitext/escapes.hpp"

namespace freshet::evaluation {
namespace {

PartOfSpeech part_of_speech_of(std::string_view letter) {
  const std::size_t place = letter.size() == 1 ? std::string_view("nvar").find(letter) : std::string_view::npos;
  if (place == std::string_view::npos) {
    throw InputError(fmt::format("\"{}\" is no part of speech; choose from n, v, a, r", letter));
  }
  return static_cast<PartOfSpeech>(place);
}

using tables::Row;
using tables::Table;

/// The gold entry that marks a proper name.
constexpr const char* kProperName = "pn";

/// A line "lemma.pos id :: a;b", or with three colons.
struct TaskLine {
  std::string key;
  std::string id;
  bool out_of_ten = false;
  std::vector<std::string> entries;
};

std::optional<TaskLine> parse_task_line(std::string_view text) {
  const std::size_t colons = text.find(" ::");
  if (colons == text.npos) return std::nullopt;
  const std::vector<std::string> head = tables::split_words(text.substr(0, colons));
  if (head.size() != 2) return std::nullopt;
  TaskLine line{head[0], head[1], text.substr(colons).starts_with(" :::")};
  text.remove_prefix(std::min(text.find_first_not_of(": ", colons), text.size()));
  while (!trim(text).empty()) line.entries.emplace_back(take_until(text, ";"));
  return line;
}

Item gold_item(std::string_view text) {
  const std::optional<TaskLine> line = parse_task_line(text);
  if (!line || line->key.find('.') == std::string::npos) throw InputError("expected \"lemma.pos id :: word count;\"");
  // In a key such as bar.n.v, the last letter holds for this sentence.
  Item item{.id = line->id,
            .target = {.lemma = line->key.substr(0, line->key.find('.')),
                       .pos = part_of_speech_of(line->key.substr(line->key.rfind('.') + 1))}};
  for (const std::string& entry : line->entries) {
    const std::size_t space = entry.rfind(' ');
    const std::optional<double> count = tables::parse_number(std::string_view(entry).substr(space + 1));
    if (space == std::string::npos || !count) throw InputError(fmt::format("\"{}\" has no count", entry));
    item.gold[entry.substr(0, space)] = *count;
  }
  return item;
}

Item json_item(const input::JsonValue& object) {
  Item item{.id = required(object, "id").label(),
            .target = {.lemma = std::string(required(object, "lemma").string()),
                       .pos = part_of_speech_of(required(object, "pos").string()),
                       .sentence = marked_text(object)}};
  if (!required(object, "gold").is_object()) throw InputError(R"("gold" must be an object of words and counts)");
  object["gold"].each_field([&](const input::JsonValue& count) { item.gold.emplace(count.name(), count.number()); });
  return item;
}

void add_if_it_counts(Item item, std::vector<Item>& items) {
  item.gold.erase(kProperName);
  double responses = 0;
  for (const auto& [word, count] : item.gold) {
    if (count < 1) throw InputError(fmt::format("\"{}\" has a count below 1", word));
    responses += count;
  }
  if (responses >= 2) items.push_back(std::move(item));
}

/// What lies between the next `open` and the `close` after it. Moves `text` past that, or to its end.
std::string_view take_between(std::string_view& text, std::string_view open, std::string_view close) {
  take_until(text, open);
  return take_until(text, close);
}

MarkedText marked_head(std::string_view context) {
  MarkedText sentence{.text = input::decode_entities(context.substr(0, context.find("<head>")))};
  sentence.start = sentence.text.size();
  sentence.text += input::decode_entities(take_between(context, "<head>", "</head>"));
  sentence.end = sentence.text.size();
  sentence.text += input::decode_entities(context);
  return sentence;
}

}  // namespace

MarkedText marked_text(const input::JsonValue& object) {
  MarkedText sentence{std::string(required(object, "text").string()), required(object, "start").whole_number(),
                      required(object, "end").whole_number()};
  if (sentence.start >= sentence.end || sentence.end > sentence.text.size()) {
    throw InputError("start and end mark no bytes of the text");
  }
  return sentence;
}

std::vector<Item> read_json_items(const Table& lines) {
  std::vector<Item> items;
  for_each_object(lines, [&](const input::JsonValue& object) { add_if_it_counts(json_item(object), items); });
  return items;
}

std::vector<Item> read_gold_items(const Table& lines) {
  std::vector<Item> items;
  for_each_row(lines, [&](const Row& row) { add_if_it_counts(gold_item(row.text), items); });
  return items;
}

void add_xml_sentences(std::span<Item> items, const Table& xml) {
  std::string whole;
  for (const Row& row : xml.rows) whole.append(row.text).push_back(' ');
  std::map<std::string_view, MarkedText> sentences;
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view id = take_between(rest, "<instance id=\"", "\"");
    sentences.emplace(id, marked_head(take_between(rest, "<context>", "</context>")));
  }
  for (Item& item : items) {
    item.target.sentence = sentences[item.id];
    if (item.target.sentence.start == item.target.sentence.end) {
      throw InputError(fmt::format("{} has no instance {} with a <head>", xml.name, item.id));
    }
  }
}

Answers read_answers(const Table& lines) {
  Answers answers;
  for (const Row& row : lines.rows) {
    if (std::optional<TaskLine> line = parse_task_line(row.text)) {
      const std::size_t best_count = line->out_of_ten ? 1 : line->entries.size();
      answers.emplace(line->id, Guesses{std::move(line->entries), best_count});
    } else {
      answers.emplace(row.fields.front(), Guesses{{row.fields.begin() + 1, row.fields.end()}});
    }
  }
  return answers;
}

}  // namespace freshet::evaluation
