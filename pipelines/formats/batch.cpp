#include "pipelines/formats/batch.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include "freshet/errors.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input {

void Batch::add(Article article) {
  validate(article);
  articles.push_back(std::move(article));
}

void Batch::note_edit_time(std::string_view timestamp) {
  if (timestamp > latest_timestamp && kDigits.has(timestamp[0])) latest_timestamp = timestamp;
}

void require_utf8(std::string_view text) {
  if (!text.empty() && !simdjson::validate_utf8(text.data(), text.size())) {
    throw InputError("the text is not UTF-8; save the file in that encoding");
  }
}

std::uint64_t whole_number(std::string_view text, std::string_view what) {
  if (const auto number = to_number<std::uint64_t>(trim(text))) return *number;
  throw InputError(fmt::format("{} is not a whole number from 0 to 2^64 - 1", what));
}

}  // namespace freshet::input
