#pragma once

#include <exception>
#include <span>
#include <string>

#include "apps/questions/question.hpp"
#include "apps/server/message.hpp"
#include "apps/server/store_watch.hpp"

namespace freshet::server {

// What the routes that speak JSON do. They fail by throwing, and error_response() then picks the status.

/// A JSON body adds to the parameters of the query. If it is an array, so is the answer, all from one snapshot.
Response answer_question(const questions::Question& question, const Snapshot& snapshot,
                         const questions::Arguments& query, const std::string& body,
                         std::span<const std::string> blocked_words);

/// The short lane is for one question, on a short text, about vectors that the store holds ready. Does not throw.
Lane lane_of_question(const questions::Arguments& query, const std::string& body);

/// Applies all of the JSON Lines, or none if one is bad.
Response post_articles(Writer& writer, const std::string& body);
Response delete_article(Writer& writer, const std::string& id);

/// Fails while the store cannot be read, or its writer cannot write.
Response health(StoreWatch& store);
/// The store's info, with the flow graph's statistics and the ingest's phase if they run in this process.
Response flow_status(StoreWatch& store, IngestStatus* ingest, bool stay);
/// The most frequent words, from which the explorer makes its first questions.
Response common_words(const Snapshot& snapshot);

/// A question that is a route alone, with no command.
const questions::Question& tokens_question();

Response error_response(const std::exception& error);

/// The OpenAPI description of every route.
Response describe_api();

Response json_response(const questions::Json& json, Status status = Status::kOk);

/// The text of a file that is built into the program, by its name without a folder. Empty if there is none.
std::string_view find_asset(std::string_view name);

}  // namespace freshet::server
