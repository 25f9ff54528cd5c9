#include "apps/server/router.hpp"

#include <fmt/core.h>

#include <chrono>

#include "apps/questions/text.hpp"
#include "apps/server/endpoints.hpp"
#include "apps/server/limits.hpp"

namespace freshet::server {
namespace {

constexpr const char* kGet = "GET, HEAD";
constexpr const char* kOtherRoute = "other";
/// The explorer loads nothing from elsewhere, and no text can become a script in it.
constexpr const char* kPagePolicy =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::function<Dispatch(const RequestHead&)> without_body(const std::function<Response()>& respond) {
  return [respond](const RequestHead&) { return Job{.run = [respond](const std::string&) { return respond(); }}; };
}

const questions::Question* served_question(std::string_view name) {
  return name == tokens_question().name ? &tokens_question() : questions::find_question(name);
}

Lane write_lane(const std::string& /*body*/) { return Lane::kWrite; }

Job post_job(Writer& writer, const RequestHead& head) {
  // No form on a page can send these types, which guards against a browser that names no origin.
  const std::string type = questions::ascii_lower(head.header("content-type"));
  if (!type.starts_with("application/x-ndjson") && !type.starts_with("application/json")) {
    throw Refusal(Status::kUnsupportedMediaType, "send JSON Lines, with \"Content-Type: application/x-ndjson\"");
  }
  return {write_lane, kMaxArticlesBytes, [&writer](const std::string& body) { return post_articles(writer, body); }};
}

Job delete_job(Writer& writer, std::string id) {
  return {write_lane, 0, [&writer, id = std::move(id)](const std::string&) { return delete_article(writer, id); }};
}

Response asset_response(std::string_view name) {
  const char* type = name.ends_with(".js")    ? "text/javascript; charset=utf-8"
                     : name.ends_with(".css") ? "text/css; charset=utf-8"
                     : name.ends_with(".svg") ? "image/svg+xml"
                                              : "text/html; charset=utf-8";
  return {.content_type = type,
          .body = std::string(find_asset(name)),
          .headers = {{"Content-Security-Policy", kPagePolicy}}};
}

Response preflight(const std::string& methods) {
  return {.status = Status::kNoContent,
          .headers = {{"Allow", methods},
                      {"Access-Control-Allow-Methods", methods},
                      {"Access-Control-Allow-Headers", "Content-Type"},
                      {"Access-Control-Max-Age", "3600"}}};
}

template <class Result>
Result or_error(StoreWatch& store, const auto& attempt) {
  try {
    return attempt();
  } catch (const std::exception& error) {
    Response response = error_response(error);
    if (response.status == Status::kInternalError) store.report(error.what());
    return response;
  }
}

}  // namespace

Dispatch Router::dispatch(const RequestHead& head) {
  const Route route = find_route(head.target.path);
  auto finish = [this, name = route.name, reader = std::string(access_.shared_with(head)),
                 start = std::chrono::steady_clock::now()](Response response) {
    response.headers.insert(response.headers.end(),
                            {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}, {"Vary", "Origin"}});
    if (!reader.empty()) response.headers.emplace_back("Access-Control-Allow-Origin", reader);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    metrics_.record(name, response.status, taken.count());
    return response;
  };
  Dispatch next = or_error<Dispatch>(store_, [&] { return follow(route, head); });
  if (auto* response = std::get_if<Response>(&next)) return finish(std::move(*response));
  Job& job = std::get<Job>(next);
  job.run = [this, run = std::move(job.run), finish = std::move(finish)](const std::string& body) {
    return finish(or_error<Response>(store_, [&] { return run(body); }));
  };
  return next;
}

Response Router::refuse(Status status, const std::string& reason) {
  metrics_.record(kOtherRoute, status, 0);
  return error_response(Refusal(status, reason));
}

Router::Route Router::find_route(std::string_view path) {
  constexpr std::string_view kApi = "/v1/";
  constexpr std::string_view kArticle = "/v1/articles/";
  const std::string name(path);
  if (const auto* question = path.starts_with(kApi) ? served_question(path.substr(kApi.size())) : nullptr) {
    return {name, "GET, HEAD, POST", false, [this, question](auto& head) { return question_job(*question, head); }};
  }
  if (path == "/v1/articles") {
    return {name, "POST", true, [this](auto& head) { return post_job(*store_.writer(), head); }};
  }
  if (path.starts_with(kArticle)) {
    return {"/v1/articles/ID", "DELETE", true,
            [this, id = path.substr(kArticle.size())](auto&) { return delete_job(*store_.writer(), std::string(id)); }};
  }
  if (path == "/v1/flow") return {name, kGet, false, [this](auto& head) { return flow_job(head); }};
  if (path == "/v1/common") {
    return {name, kGet, false, without_body([this] { return common_words(store_.snapshot()); })};
  }
  if (path == "/healthz") return {name, kGet, false, without_body([this] { return health(store_); })};
  if (path == "/openapi.json") return {name, kGet, false, without_body(describe_api)};
  if (path == "/metrics") {
    return {name, kGet, false, without_body([this] {
              return Response{.content_type = Metrics::kContentType, .body = metrics_.text(store_)};
            })};
  }
  const std::string_view asset = path == "/" ? "index.html" : path.substr(path.starts_with('/') ? 1 : 0);
  if (!find_asset(asset).empty()) return {"/", kGet, false, [asset](auto&) { return asset_response(asset); }};
  return {.name = kOtherRoute};
}

Job Router::question_job(const questions::Question& question, const RequestHead& head) const {
  const questions::Arguments query = head.target.query;
  return {.lane = [query](const std::string& body) { return lane_of_question(query, body); },
          .max_body_bytes = kMaxQuestionBytes,
          .run =
              [this, &question, query](const std::string& body) {
                return answer_question(question, store_.snapshot(), query, body, blocked_words_);
              }};
}

Job Router::flow_job(const RequestHead& head) const {
  const bool stay = head.target.query.flag("stay");
  return {.run = [this, stay](const std::string&) { return flow_status(store_, ingest_, stay); }};
}

Dispatch Router::follow(const Route& route, const RequestHead& head) const {
  access_.check_read(head);
  if (!route.dispatch) throw Refusal(Status::kNotFound, "there is no such route; /openapi.json lists them");
  const bool is_preflight = head.method == "OPTIONS";
  if (!is_preflight && (' ' + route.methods + ',').find(' ' + head.method + ',') == std::string::npos) {
    Response response = error_response(Refusal(Status::kMethodNotAllowed, "this route takes " + route.methods));
    response.headers.emplace_back("Allow", route.methods);
    return response;
  }
  if (route.writes) access_.check_write(head);
  return is_preflight ? preflight(route.methods) : route.dispatch(head);
}

}  // namespace freshet::server
