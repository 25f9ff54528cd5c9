#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/reader/reader.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

constexpr std::size_t kJudgedRanks = 10;

struct Topic {
  std::string text;
  std::map<std::string, double> gains;  // Of the judged documents, by id.
};

using Topics = std::map<std::string, Topic>;

// The file of that name, perhaps compressed.
std::optional<std::filesystem::path> file_named(const std::filesystem::path& path) {
  for (const char* extension : {"", ".gz", ".zst", ".bz2"}) {
    if (std::filesystem::is_regular_file(path.string() + extension)) return path.string() + extension;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> judgements_in(const std::filesystem::path& folder) {
  for (const char* name : {"qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv"}) {
    if (auto file = file_named(folder / name)) return file;
  }
  return std::nullopt;
}

Topics read_topics(const std::string& path) {
  Topics topics;
  for_each_object(tables::read_table(path), [&](const input::JsonValue& query) {
    const input::JsonValue id = query["_id"] ? query["_id"] : query["id"];
    if (!id || !query["text"].is_string()) throw InputError(R"(a query needs a "text", and an "id" or "_id")");
    const std::string text(query["text"].string());
    if (text.size() > SearchQuery::kMaxTextBytes) {
      throw InputError(fmt::format("a query has at most {} bytes", SearchQuery::kMaxTextBytes));
    }
    if (!topics.try_emplace(id.label(), Topic{text}).second) throw InputError("an earlier query has the same id");
  });
  return topics;
}

void add_judgements(const Collection& collection, Topics& topics) {
  const tables::Table table = tables::read_table(collection.judgements);
  const auto is_judgement = [&](const tables::Row& row) {
    return row.fields.size() > 1 && (topics.contains(row.fields.front()) || tables::parse_number(row.fields.back()));
  };
  // A title and a header may stand above the judgements.
  const auto heading = std::min<std::ptrdiff_t>(std::ranges::find_if(table.rows, is_judgement) - table.rows.begin(), 2);
  for (const tables::Row& row : std::span(table.rows.begin() + heading, table.rows.end())) {
    // TREC's files have a column that says nothing between the query and the document.
    const std::vector<std::string>& fields = row.fields;
    const bool fits = fields.size() == 3 || fields.size() == 4;
    const auto grade = fits ? tables::parse_number(fields.back()) : std::nullopt;
    if (!grade) table.fail(row, "a judgement is a query's id, a document's id and a grade");
    const auto topic = topics.find(fields.front());
    if (topic == topics.end()) table.fail(row, collection.queries.string() + " has no query with this id");
    topic->second.gains[fields[fields.size() - 2]] = std::max<double>(*grade, 0);
  }
}

double discounted_gain(std::span<const double> gains) {
  double sum = 0;
  for (std::size_t rank = 0; rank < std::min(gains.size(), kJudgedRanks); ++rank) {
    sum += gains[rank] / std::log2(static_cast<double>(rank + 2));
  }
  return sum;
}

// Some of BEIR's corpora hold the queries too, and it does not count a query's finding itself.
bool is_own_document(const Articles& articles, const std::string& id, const Topic& topic) {
  const auto article = articles.find(ArticleName::id(id));
  return article && !topic.gains.contains(id) && articles.stored(*article).text == topic.text;
}

double ndcg(const Snapshot& snapshot, const std::string& id, const Topic& topic) {
  std::vector<double> found;
  for (const SearchResult& result :
       snapshot.search(topic.text, {.count = kJudgedRanks + 1, .passage_words = 0, .plain = true}).results) {
    if (result.id == id && is_own_document(Reader(snapshot).articles, id, topic)) continue;
    const auto gain = topic.gains.find(result.id);
    found.push_back(gain == topic.gains.end() ? 0 : gain->second);
  }
  std::vector<double> ideal;
  for (const auto& entry : topic.gains) ideal.push_back(entry.second);
  std::ranges::sort(ideal, std::greater());
  // As in trec_eval, a query that has judgements but no relevant document scores 0.
  return ideal.front() > 0 ? discounted_gain(found) / discounted_gain(ideal) : 0;
}

bool has_an_answer(const Snapshot& snapshot, const Topic& topic) {
  return std::ranges::any_of(topic.gains, [&](const auto& entry) {
    return Reader(snapshot).articles.find(ArticleName::id(entry.first)).has_value();
  });
}

}  // namespace

std::optional<Collection> find_collection(const std::string& path) {
  const std::filesystem::path given = path;
  const bool is_folder = std::filesystem::is_directory(given);
  const std::string name = is_folder ? "" : given.filename();
  const bool is_split = !is_folder && std::filesystem::absolute(given).parent_path().filename() == "qrels";
  const bool is_judgements = is_split || name.starts_with("qrels");
  if (!is_folder && !is_judgements && !name.starts_with("queries.jsonl")) return std::nullopt;

  const std::filesystem::path folder = is_folder ? given : given.parent_path() / (is_split ? ".." : "");
  const auto queries = file_named(folder / "queries.jsonl");
  const auto judgements = is_judgements ? given : judgements_in(folder);
  if (queries && judgements) return Collection{*queries, *judgements};
  if (!is_folder) return std::nullopt;
  throw InputError(path + ": a folder to test search needs queries.jsonl, and qrels.tsv or qrels/test.tsv");
}

TestScore score_search(const Snapshot& snapshot, const Collection& collection) {
  Topics topics = read_topics(collection.queries);
  add_judgements(collection, topics);
  std::vector<const Topics::value_type*> judged;
  for (const auto& topic : topics) {
    if (!topic.second.gains.empty()) judged.push_back(&topic);
  }
  if (judged.empty()) throw InputError(collection.judgements.string() + ": no document is judged");

  constexpr std::size_t kQueriesPerTask = 16;
  std::vector<double> scores(judged.size());
  Reader(snapshot).for_each(judged.size(), kQueriesPerTask,
                            [&](std::size_t i) { scores[i] = ndcg(snapshot, judged[i]->first, judged[i]->second); });
  const auto is_covered = [&](const auto* topic) { return has_an_answer(snapshot, topic->second); };
  return {.score = percent(std::accumulate(scores.begin(), scores.end(), 0.0), judged.size()),
          .covered = static_cast<std::size_t>(std::ranges::count_if(judged, is_covered)),
          .total = judged.size(),
          .task = "search"};
}

}  // namespace freshet::evaluation
