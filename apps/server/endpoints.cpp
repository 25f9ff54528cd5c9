#include "apps/server/endpoints.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <chrono>

#include "apps/questions/json.hpp"
#include "apps/server/limits.hpp"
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

void limit_snippets(std::span<const Arguments> rows) {
  const SearchQuery defaults;
  std::size_t words = 0;
  for (const Arguments& row : rows) {
    const std::size_t passage = row.has("passage_words") ? row.number("passage_words") : defaults.passage_words;
    words += (row.has("n") ? row.number("n") : defaults.count) * std::min(passage, SearchQuery::kMaxPassageWords);
  }
  if (words > kMaxSnippetWords) {
    throw UsageError(fmt::format("a request is limited to {} words of snippets; ask for less", kMaxSnippetWords));
  }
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
  const Error too_large(fmt::format("a batch gives {} bytes of text; send this row again", kMaxBatchTextBytes));
  Json answers = Json::array();
  std::size_t text_bytes = 0;
  for (const Arguments& row : rows) {
    const bool is_late = std::chrono::steady_clock::now() >= deadline;
    if (is_late || text_bytes >= kMaxBatchTextBytes) {
      answers.push_back(unanswered(question, snapshot, row, is_late ? too_late : too_large));
      continue;
    }
    Json answer = with_epoch(ask_in_batch(question, snapshot, blocking(row, blocked_words)), snapshot);
    if (const auto text = answer.find("text"); text != answer.end() && text->is_string()) {
      text_bytes += text->get_ref<const std::string&>().size();
    }
    answers.push_back(std::move(answer));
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
  if (question.find_parameter("passage_words") != nullptr) limit_snippets(asked.rows);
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

Response post_articles(Writer& writer, const std::string& body) try {
  std::vector<Article> articles = parse_json_lines(body);
  if (articles.empty()) throw UsageError("the body holds no record");
  const std::size_t records = articles.size();
  writer.put_all(std::move(articles));
  return written(writer.publish(), records);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}; nothing was stored", error.what()));
}

Response delete_article(Writer& writer, const std::string& id) {
  writer.remove(ArticleName::id(id));
  return written(writer.snapshot(), 1);
}

Response health(StoreWatch& store) {
  const std::uint64_t epoch = store.snapshot().epoch();
  if (const auto cause = store.failure()) {
    return json_response({{"status", "failing"}, {"epoch", epoch}, {"error", *cause}}, Status::kUnavailable);
  }
  return json_response({{"status", "ok"}, {"epoch", epoch}});
}

Response flow_status(StoreWatch& store, IngestStatus* ingest, bool stay) {
  // The phase is read first, so that an ingest that has ended comes with its last epoch.
  const Json phase = ingest != nullptr ? ingest->describe(stay) : Json();
  Json status = questions::info_json(store.snapshot().info());
  if (ingest != nullptr) status["ingest"] = phase;
  if (const auto cause = store.failure()) status["failure"] = *cause;
  Json& stages = status["stages"] = Json::array();
  if (const Writer* writer = store.writer()) {
    for (const StageStatistics& stage : writer->statistics().stages) {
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
  return json_response({{"epoch", snapshot.epoch()}, {"words", snapshot.common_words(kWords)}});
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
