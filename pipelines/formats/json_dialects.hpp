#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "pipelines/formats/format.hpp"
#include "pipelines/formats/json_value.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::input {

/// The rules of the wikis that JSON dumps are from, which the dumps do not describe. Each is made when first needed.
class Sites {
 public:
  Sites(std::string language, std::string templates_file)
      : language_(std::move(language)), templates_file_(std::move(templates_file)) {}

  /// `wiki` is an id such as "enwiki", or empty. Any thread may ask.
  const Site& of(std::string_view wiki) const;

 private:
  std::string language_;
  std::string templates_file_;
  /// With a capital first letter, and without.
  mutable std::array<std::optional<Site>, 2> sites_;
  mutable std::array<std::once_flag, 2> made_;
};

// Each adds to the parsed what one JSON object of its kind stands for, or throws InputError.

/// freshet's own rows, Hugging Face's, and the user's by the paths in the options.
void read_row(const JsonValue& row, const IngestOptions& options, ParsedRecords& parsed);

/// `action_id` is the id in the line before it, if there was one.
void read_cirrus(const JsonValue& page, const std::string& action_id, const IngestOptions& options, const Sites& sites,
                 ParsedRecords& parsed);

/// With wikitext, HTML or Structured Contents.
void read_enterprise(const JsonValue& page, const IngestOptions& options, const Sites& sites, ParsedRecords& parsed);

void read_wikiextractor(const JsonValue& row, ParsedRecords& parsed);

void read_segment_wiki(const JsonValue& row, const Sites& sites, ParsedRecords& parsed);

}  // namespace freshet::input
