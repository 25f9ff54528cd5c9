#include "apps/server/endpoints.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <set>

#include "apps/questions/answers.hpp"
#include "apps/server/limits.hpp"
#include "apps/server/refusal.hpp"
#include "engine/query/words.hpp"
#include "freshet/ingest.hpp"

namespace freshet::server {
namespace {

using questions::Arguments;
using questions::Json;

Status status_of(const std::exception& error) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) return refusal->status();
  if (dynamic_cast<const NotFound*>(&error)) return Status::kNotFound;
  if (dynamic_cast<const questions::TooLarge*>(&error)) return Status::kContentTooLarge;
  if (dynamic_cast<const UsageError*>(&error) || dynamic_cast<const InputError*>(&error)) return Status::kBadRequest;
  return Status::kInternalError;
}

questions::JsonArguments read_rows(const Arguments& query, const std::string& body) {
  questions::JsonArguments asked{.rows = {Arguments()}};
  if (!body.empty()) asked = questions::parse_json_arguments(body, kMaxBatchRows);
  for (Arguments& row : asked.rows) {
    row.add_defaults(query);
    if (row.has("n") && row.number("n") > kMaxResults) {
      throw UsageError(fmt::format("\"n\" is limited to {} over HTTP", kMaxResults));
    }
  }
  return asked;
}

Arguments blocking(Arguments row, std::span<const std::string> words) {
  for (const std::string& word : words) row.add("block", word);
  return row;
}

Json with_epoch(Json answer, const Snapshot& snapshot) {
  answer["epoch"] = snapshot.epoch();
  return answer;
}

Json answer_batch(const questions::Question& question, const Snapshot& snapshot, std::span<const Arguments> rows,
                  std::span<const std::string> blocked_words) {
  const auto deadline = std::chrono::steady_clock::now() + kBatchTime;
  const Error too_late(fmt::format("a batch gets {} seconds; send this row again", kBatchTime.count()));
  Json answers = Json::array();
  for (const Arguments& row : rows) {
    answers.push_back(std::chrono::steady_clock::now() < deadline
                          ? with_epoch(ask_in_batch(question, snapshot, blocking(row, blocked_words)), snapshot)
                          : unanswered(question, snapshot, row, too_late));
  }
  return answers;
}

Response written(const Snapshot& snapshot, std::size_t records) {
  return json_response({{"epoch", snapshot.epoch()}, {"records", records}, {"articles", snapshot.info().articles}});
}

}  // namespace

Response answer_question(const questions::Question& question, const Snapshot& snapshot, const Arguments& query,
                         const std::string& body, std::span<const std::string> blocked_words) {
  const questions::JsonArguments asked = read_rows(query, body);
  if (question.find_parameter("block") == nullptr) blocked_words = {};
  if (asked.is_batch) return json_response(answer_batch(question, snapshot, asked.rows, blocked_words));
  try {
    return json_response(with_epoch(ask(question, snapshot, blocking(asked.rows.front(), blocked_words)), snapshot));
  } catch (const NotFound& error) {
    return json_response(with_epoch(questions::error_json(error), snapshot), Status::kNotFound);
  }
}

Lane lane_of_question(const Arguments& query, const std::string& body) try {
  constexpr std::size_t kShortBodyBytes = 4 << 10;
  if (body.size() > kShortBodyBytes) return Lane::kLong;
  const questions::JsonArguments asked = read_rows(query, body);
  if (asked.is_batch) return Lane::kLong;
  const Arguments& row = asked.rows.front();
  const std::string space = row.has("space") ? row.text("space") : "dense";
  return space == "dense" || space == "retrofit" || space == "graph" ? Lane::kShort : Lane::kLong;
} catch (const UsageError&) {
  return Lane::kShort;  // Refusing it is quick.
}

Response post_articles(Engine& engine, const std::string& body) {
  std::vector<Article> articles;
  try {
    articles = parse_json_lines(body);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; nothing was stored", error.what()));
  }
  if (articles.empty()) throw UsageError("the body holds no record");
  const std::size_t records = articles.size();
  engine.submit(
      {.bytes = body.size(), .parse = [articles = std::move(articles)]() mutable { return std::move(articles); }});
  return written(engine.publish(), records);
}

Response delete_article(Engine& engine, const std::string& id) {
  const ArticleName name = ArticleName::id(id);
  return written(engine.remove({&name, 1}), 1);
}

Response health(const Snapshot& snapshot) { return json_response({{"status", "ok"}, {"epoch", snapshot.epoch()}}); }

Response flow_status(ServedStore& store) {
  Json status = questions::info_json(store.snapshot().info());
  Json& stages = status["stages"] = Json::array();
  if (const Engine* engine = store.engine()) {
    for (const StageStatistics& stage : engine->statistics().stages) {
      stages.push_back({{"name", stage.name},
                        {"unit", stage.unit},
                        {"after", stage.after},
                        {"items", stage.items},
                        {"busy_milliseconds", static_cast<std::uint64_t>(stage.busy_seconds * 1000)},
                        {"backlog", stage.backlog}});
    }
  }
  return json_response(status);
}

Response common_words(const Snapshot& snapshot) {
  constexpr std::size_t kWords = 8;
  const State& state = State::of(snapshot);
  std::set<std::pair<std::uint64_t, WordId>, std::greater<>> best;
  state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    if (best.size() == kWords && entry.count <= best.rbegin()->first) return;
    best.emplace(entry.count, word);
    if (best.size() > kWords) best.erase(std::prev(best.end()));
  });
  Json words = Json::array();
  for (const auto& [count, word] : best) words.push_back(display_word(state, word));
  return json_response({{"epoch", snapshot.epoch()}, {"words", std::move(words)}});
}

Response error_response(const std::exception& error) {
  Response response = json_response(questions::error_json(error), status_of(error));
  if (response.status == Status::kUnauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.status == Status::kUnavailable) response.headers.emplace_back("Retry-After", "1");
  return response;
}

Response json_response(const Json& json, Status status) {
  return {.status = status, .content_type = "application/json", .body = questions::to_line(json)};
}

}  // namespace freshet::server
